package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// output is a File on its way to the disk.
type output struct {
	File
	target   string      // where the path leads, after every link
	existing fs.FileInfo // nil if nothing is there yet
	isStream bool
	draft    string
}

func locate(file File) (*output, error) {
	if file.Path == "" {
		return nil, errs.Input("the name of the output file is empty: give a path")
	}
	o := &output{File: file}
	var err error
	if o.existing, err = os.Stat(o.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, o.refusal(err)
	}
	if o.target, o.isStream, err = follow(o.Path); err != nil {
		return nil, o.refusal(err)
	}
	switch {
	case o.existing == nil:
	case o.existing.IsDir():
		return nil, errs.Input("%q is a directory: give the name of a file", o.Path)
	case o.isStream || !o.existing.Mode().IsRegular() || standardStream(o.existing) != nil:
		o.isStream = true
	case o.existing.Mode().Perm()&0o200 == 0:
		return nil, errs.Input("%q is read-only: give another path", o.Path)
	}
	return o, nil
}

// follow resolves the links of a path whose end need not exist. It stops at an open descriptor, such as /dev/fd/3.
func follow(path string) (target string, isDescriptor bool, err error) {
	const mostLinks = 255
	descriptors, _ := filepath.EvalSymlinks("/dev/fd")
	for range mostLinks {
		directory, name := filepath.Split(path)
		if directory, err = filepath.EvalSymlinks(directory + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(directory, name)
		next, _ := os.Readlink(path) // empty unless it is a link
		if next == "" || directory == descriptors {
			return path, directory == descriptors, nil
		}
		path = next
		if !filepath.IsAbs(next) {
			path = directory + string(filepath.Separator) + next // Join would cancel a ".." against a link
		}
	}
	return "", false, errors.New("too many links")
}

// standardStream returns standard output or standard error if it is the given file, and else nil.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(file, info) {
			return stream
		}
	}
	return nil
}

// Same reports whether two paths lead to one regular file, or would once it is made.
func Same(a, b string) bool {
	if first, err := os.Stat(a); err == nil {
		return first.Mode().IsRegular() && sameEntry(a, b)
	}
	a, _, errA := follow(a)
	b, _, errB := follow(b)
	return errA == nil && errB == nil && filepath.Base(a) == filepath.Base(b) && sameEntry(filepath.Dir(a), filepath.Dir(b))
}

func sameEntry(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
