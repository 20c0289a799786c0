// Package wholefile writes output files that appear whole or not at all.
package wholefile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Write streams what fill writes into a draft beside path, and renames the draft once fill has succeeded.
// A file that is replaced keeps its permissions, a link is followed, and a device or pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	target, existing, err := locate(path)
	if err != nil {
		return err
	}
	if existing != nil && !existing.Mode().IsRegular() {
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return refusal(path, err)
		}
		return cmp.Or(buffered(stream, fill), stream.Close())
	}
	draft, err := createDraft(target, existing)
	if err != nil {
		return refusal(path, err)
	}
	defer func() { _ = os.Remove(draft.Name()) }() // gone already, if all went well
	if err := cmp.Or(buffered(draft, fill), draft.Close()); err != nil {
		if failure := (*fs.PathError)(nil); errors.As(err, &failure) && failure.Path == draft.Name() {
			return refusal(path, err)
		}
		return err
	}
	return refusal(path, os.Rename(draft.Name(), target))
}

// Check returns the error that Write would meet in creating path, and leaves nothing behind. Call it before long work.
func Check(path string) error {
	target, existing, err := locate(path)
	if err != nil || existing != nil && !existing.Mode().IsRegular() {
		return err
	}
	draft, err := createDraft(target, existing)
	if err != nil {
		return refusal(path, err)
	}
	return refusal(path, cmp.Or(draft.Close(), os.Remove(draft.Name())))
}

// locate returns the file that path leads to, and its description if it exists.
func locate(path string) (target string, existing fs.FileInfo, err error) {
	switch existing, err = os.Stat(path); {
	case path == "":
		return "", nil, errs.Input("the name of the output file is empty: give a path")
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err != nil:
		return "", nil, refusal(path, err)
	case existing.IsDir():
		return "", nil, errs.Input("%q is a directory: give the name of a file", path)
	case !existing.Mode().IsRegular():
		return path, existing, nil
	case existing.Mode().Perm()&0o200 == 0:
		return "", nil, errs.Input("%q is read-only: give another path", path)
	}
	target, err = filepath.EvalSymlinks(path)
	return target, existing, refusal(path, err)
}

func createDraft(target string, existing fs.FileInfo) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if existing != nil {
		mode = existing.Mode().Perm()
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".spikecheck-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && existing != nil {
		_ = draft.Chmod(mode) // undoes the umask, where the file system has permissions
	}
	return draft, err
}

func buffered(file *os.File, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// refusal words a failure of the system in terms of the user's path, not the draft's.
func refusal(path string, err error) error {
	if err == nil {
		return nil
	}
	return errs.Input("cannot write %q (%v): give another path", path, cmp.Or(errors.Unwrap(err), err))
}
