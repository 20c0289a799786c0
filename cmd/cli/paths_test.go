package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/checks/paper"
)

func TestNoOutputReplacesAnInput(t *testing.T) {
	const prior = "0,0.8\n1,0.2\n"
	inFolder(t, map[string]string{"p.csv": prior, "p.svg": prior})
	refuses(t, map[string]string{
		"report --prior p.csv -o p.csv":                                     "written over",
		"solve --prior p.svg --delta 1 --plot ./p.svg":                      "written over",
		"couple --prior p.svg --window 1 --length 8 --plot p.svg":           "written over",
		"simulate --prior p.svg --delta 1 --n 9 --plot p.svg":               "written over",
		"sample --prior p.csv --delta 1 --n 9 -o W.npy --signal p.csv":      "written over",
		"estimate W.npy --prior rademacher --signal p.csv --output ./p.csv": "written over",
	})
	if contentsOf(t, "p.csv") != prior || contentsOf(t, "p.svg") != prior {
		t.Error("an input changed")
	}
}

func TestEveryFlagThatNamesAFileHasAPathType(t *testing.T) {
	err := kong.Visit(kong.Must(new(commands), kong.Vars{"version": ""}).Model, func(node kong.Visitable, next kong.Next) error {
		if flag, isFlag := node.(*kong.Flag); isFlag && flag.Target.Type() == reflect.TypeFor[string]() {
			if name, _, _ := strings.Cut(flag.PlaceHolder, "."); name == "FILE" || name == "OUT" || name == "DIR" {
				t.Errorf("--%s is a plain string, so it escapes the checks of prepareFiles", flag.Name)
			}
		}
		return next(nil)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// readersOf returns a command line for each way in which a file is read.
func readersOf(path string) []string {
	return []string{
		"estimate " + path, "thresholds --prior " + path, "report -o r.html " + path,
		"judge --prior rademacher --delta 0.5 --n 100 " + path,
	}
}

func TestAnEndlessFileIsRefused(t *testing.T) {
	inFolder(t, nil)
	for _, line := range readersOf("/dev/zero") {
		refuses(t, map[string]string{line: "not a text file"})
	}
}

func TestAnInterruptStopsAReadFromASilentPipe(t *testing.T) {
	inFolder(t, nil)
	pipe, silent, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = silent.Close(), pipe.Close() }()
	for _, line := range readersOf(fmt.Sprint("/dev/fd/", pipe.Fd())) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(10*time.Millisecond, interrupt)
		if status := run(ctx, paper.Suite(), strings.Fields(line), io.Discard, io.Discard); status != exitInterrupted {
			t.Errorf("%s: %v", line, status)
		}
	}
}
