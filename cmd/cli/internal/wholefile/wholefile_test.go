package wholefile_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func Example() {
	fmt.Println(wholefile.Write(context.Background(), writing(os.DevNull, "text", nil)))
	// Output: <nil>
}

func writing(path, text string, failure error) wholefile.File {
	return wholefile.File{Path: path, Fill: func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, failure)
	}}
}

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	if err := errors.Join(wholefile.Check(path), wholefile.Write(t.Context(), writing(path, "old", nil))); err != nil {
		t.Fatal(err)
	}
	if err := wholefile.Write(t.Context(), writing(path, strings.Repeat("new", 1<<16), io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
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
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), wholefile.Write(t.Context(), writing(link, "new", nil))); err != nil {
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

func contents(paths ...string) (texts []string) {
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		texts = append(texts, string(text))
	}
	return texts
}

func TestASetThatFailsAtAnyStageChangesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	blocked := wholefile.File{Path: "c", Fill: func(io.Writer) error { return os.Mkdir("c", 0o700) }} // its rename fails
	for _, last := range []wholefile.File{writing("c", "new", io.ErrUnexpectedEOF), blocked} {
		if err := os.WriteFile("a", []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := wholefile.Write(t.Context(), writing("a", "new", nil), writing("b", "new", nil), last)
		_ = os.Remove("c")
		if entries, _ := os.ReadDir("."); err == nil || len(entries) != 1 || contents("a")[0] != "old" {
			t.Errorf("the error is %v, the folder holds %v, and a holds %q", err, entries, contents("a"))
		}
	}
}

func TestRacingSetsLeaveTheFilesOfOneRun(t *testing.T) {
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	for range 20 {
		var runs sync.WaitGroup
		for run, order := range [][2]string{{a, b}, {b, a}, {a, b}, {b, a}} {
			runs.Go(func() {
				if err := wholefile.Write(t.Context(), writing(order[0], fmt.Sprint(run), nil), writing(order[1], fmt.Sprint(run), nil)); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
		if texts := contents(a, b); texts[0] != texts[1] {
			t.Fatalf("the files are of the runs %q", texts)
		}
	}
}

func TestAnOpenDescriptorIsWrittenAndNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	fmt.Fprint(log, "old ")
	standard := os.Stdout
	os.Stdout = log
	err = wholefile.Write(t.Context(), writing("log", "standard ", nil))
	os.Stdout = standard
	fmt.Fprint(log, "printed ")
	err = errors.Join(err, os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), "link"), wholefile.Write(t.Context(), writing("link", "descriptor", nil)))
	if text := contents("log")[0]; err != nil || text != "old standard printed descriptor" {
		t.Errorf("the log holds %q: %v", text, err)
	}
}

func TestSameSeesThroughLinksEvenToAFileNotYetMade(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("a", nil, 0o600), os.Link("a", "hard"), os.Symlink("new", "dangling"), os.Symlink(".", "here")); err != nil {
		t.Fatal(err)
	}
	for pair, want := range map[[2]string]bool{
		{"a", "hard"}: true, {"here/a", "a"}: true, {"dangling", "here/new"}: true,
		{"a", "new"}: false, {"new", "a"}: false, {"new", "other"}: false, {os.DevNull, os.DevNull}: false,
	} {
		if wholefile.Same(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}
