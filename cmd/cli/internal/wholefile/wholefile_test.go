package wholefile_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func Example() {
	fmt.Println(wholefile.Write(os.DevNull, writing("text", nil)))
	// Output: <nil>
}

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, failure)
	}
}

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	if err := errors.Join(wholefile.Check(path), wholefile.Write(path, writing("old", nil))); err != nil {
		t.Fatal(err)
	}
	if err := wholefile.Write(path, writing(strings.Repeat("new", 1<<16), io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got the error %v, want that of the writer", err)
	}
	content, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); string(content) != "old" || len(entries) != 1 {
		t.Errorf("the folder holds %v, and the file %.20q", entries, content)
	}
}

func TestALinkIsFollowedAndPermissionsAreKept(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), wholefile.Write(link, writing("new", nil))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(content) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the target holds %q with mode %v", content, info.Mode())
	}
}

func TestCheckRefusesWhatCannotBeWritten(t *testing.T) {
	folder := t.TempDir()
	locked := filepath.Join(folder, "locked")
	if err := os.WriteFile(locked, nil, 0o400); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"", folder, locked, filepath.Join(folder, "absent", "out"), filepath.Join(locked, "out")} {
		if err := wholefile.Check(path); !errors.As(err, new(*errs.InputError)) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want an input error that names it", path, err)
		}
	}
}
