package wholefile

import (
	"os"
	"path/filepath"
	"slices"
)

// commit gives the drafts their names, and syncs the directories that hold them.
func commit(outputs []*output) error {
	directories := openDirectories(outputs)
	defer func() {
		for _, directory := range directories {
			_ = directory.Sync()  // not every file system can
			_ = directory.Close() // which releases its lock
		}
	}()
	if len(outputs) == 1 {
		return outputs[0].refusal(os.Rename(outputs[0].draft, outputs[0].target))
	}
	for _, directory := range directories {
		lock(directory)
	}
	return exchange(outputs)
}

// openDirectories returns each directory of the outputs once. They are sorted, so that all runs lock them in one order.
func openDirectories(outputs []*output) (directories []*os.File) {
	var names []string
	for _, o := range outputs {
		if name, err := filepath.Abs(filepath.Dir(o.target)); err == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if directory, err := os.Open(name); err == nil {
			directories = append(directories, directory)
		}
	}
	return directories
}

// exchange moves all the old files aside before it brings in any new one, so that even a run that is killed
// leaves no old file beside a new one. If a rename fails, those before it are undone.
func exchange(outputs []*output) error {
	type move struct {
		*output
		from, to string
	}
	var aside, in []move
	for _, o := range outputs {
		if info, err := os.Lstat(o.target); err == nil && !info.IsDir() {
			aside = append(aside, move{o, o.target, o.hiddenName()})
		}
		in = append(in, move{o, o.draft, o.target})
	}
	moves := slices.Concat(aside, in)
	for i, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				_ = os.Rename(done.to, done.from) // at worst an old file stays under its hidden name
			}
			return m.refusal(err)
		}
	}
	for _, m := range aside {
		_ = os.Remove(m.to) // the new files are in place either way
	}
	return nil
}
