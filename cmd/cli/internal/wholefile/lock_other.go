//go:build !unix || aix

package wholefile

import "os"

// lock does nothing where a directory cannot be locked.
func lock(*os.File) {}
