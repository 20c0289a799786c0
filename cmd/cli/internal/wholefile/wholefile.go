// Package wholefile writes output files that appear whole and together, or not at all.
package wholefile

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// File is an output, and what writes its contents.
type File struct {
	Path string
	Fill func(io.Writer) error
}

// Write fills a draft beside each file, in parallel, and renames the drafts once all are on the disk. If anything
// fails, every file stays as it was. A file that is replaced keeps its permissions, and a link is followed.
// A device, a pipe or an open descriptor is a stream: it is written, not replaced, once the drafts are ready.
func Write(ctx context.Context, files ...File) error {
	var drafts, streams []*output
	for _, file := range files {
		switch o, err := locate(file); {
		case err != nil:
			return err
		case o.isStream:
			streams = append(streams, o)
		default:
			drafts = append(drafts, o)
			defer o.discardDraft()
		}
	}
	if err := parallel.For(ctx, len(drafts), func(i int) error { return drafts[i].writeDraft() }); err != nil {
		return err
	}
	for _, o := range streams {
		if err := o.writeStream(ctx); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return commit(drafts)
}

// Check returns the error that Write would meet in creating path, and leaves nothing behind. Call it before long work.
func Check(path string) error {
	o, err := locate(File{Path: path})
	if err != nil || o.isStream {
		return err
	}
	defer o.discardDraft()
	draft, err := o.createDraft()
	if err != nil {
		return o.refusal(err)
	}
	return o.refusal(draft.Close())
}

// hiddenName returns an unused name in the target's directory.
func (o *output) hiddenName() string {
	return filepath.Join(filepath.Dir(o.target), ".spikecheck-"+rand.Text())
}

func (o *output) createDraft() (*os.File, error) {
	mode := fs.FileMode(0o666)
	if o.existing != nil {
		mode = o.existing.Mode().Perm()
	}
	o.draft = o.hiddenName()
	draft, err := os.OpenFile(o.draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && o.existing != nil {
		_ = draft.Chmod(mode) // undoes the umask, where the file system has permissions
	}
	return draft, err
}

func (o *output) writeDraft() error {
	draft, err := o.createDraft()
	if err != nil {
		return o.refusal(err)
	}
	if err = o.fill(draft); err == nil {
		err = o.refusal(draft.Sync())
	}
	return cmp.Or(err, o.refusal(draft.Close()))
}

func (o *output) discardDraft() {
	_ = os.Remove(o.draft) // gone already, if all went well
}

// writeStream gives up when ctx ends, as a pipe that nobody reads blocks for ever.
func (o *output) writeStream(ctx context.Context) error {
	done := make(chan error, 1)
	go func() {
		if standard := standardStream(o.existing); standard != nil {
			done <- o.fill(standard) // opening it again would lose its position
			return
		}
		stream, err := os.OpenFile(o.Path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			done <- o.refusal(err)
			return
		}
		done <- cmp.Or(o.fill(stream), o.refusal(stream.Close()))
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (o *output) fill(file *os.File) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	err := o.Fill(buffer)
	if err == nil {
		err = buffer.Flush()
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == file.Name() {
		return o.refusal(failure)
	}
	return err
}

// refusal words a failure of the system in terms of the user's path, not the draft's.
func (o *output) refusal(err error) error {
	if err == nil {
		return nil
	}
	return errs.Input("cannot write %q (%v): give another path", o.Path, cmp.Or(errors.Unwrap(err), err))
}
