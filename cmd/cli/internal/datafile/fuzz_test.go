package datafile_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// refused reports whether there is an error, and fails unless that is one typed line about the input.
func refused(t *testing.T, err error) bool {
	t.Helper()
	_, input := errors.AsType[*errs.InputError](err)
	_, limit := errors.AsType[*errs.LimitError](err)
	if err != nil && (!input && !limit || strings.ContainsAny(err.Error(), "\r\n")) {
		t.Fatalf("%T: %q", err, err)
	}
	return err != nil
}

// fuzzReader hands each input to a reader as a file.
func fuzzReader(f *testing.F, read func(t *testing.T, path string), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "input")
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		read(t, path)
	})
}

// readSoundData reads a file as each kind, and checks that what comes back is a finite array or a simple graph.
func readSoundData(t *testing.T, path string) {
	for _, kind := range []datafile.Kind{datafile.AsMatrix, datafile.AsGraph, datafile.AsTable, datafile.Auto} {
		data, err := datafile.ReadData(t.Context(), path, datafile.DataOptions{Kind: kind})
		switch {
		case refused(t, err):
		case data.Table != nil:
			rows, columns := data.Table.Dims()
			if entry := data.Table.At(rows-1, columns-1); math.IsNaN(entry-entry) || data.Matrix != nil || data.Graph != nil {
				t.Fatalf("as %s it is %+v", kind, data)
			}
			data.IDs.Name(rows - 1)
			data.ColumnIDs.Name(columns - 1)
		case (data.Matrix == nil) == (data.Graph == nil):
			t.Fatalf("as %s it is %+v", kind, data)
		case data.Graph != nil:
			if n := data.Graph.Nodes(); 2*data.Graph.Edges() > n*(n-1) {
				t.Fatalf("%d edges on %d nodes", data.Graph.Edges(), n)
			}
			for i := range data.Graph.Nodes() {
				data.IDs.Name(i)
			}
		default:
			if signal, err := datafile.ReadSignal(t.Context(), path, data); !refused(t, err) && len(signal) != data.Matrix.Dim() {
				t.Fatalf("the signal is %v", signal)
			}
			for i := range data.Matrix.Dim() {
				for j := i; j < data.Matrix.Dim(); j++ {
					if entry := data.Matrix.At(i, j); math.IsNaN(entry - entry) {
						t.Fatalf("entry %d, %d is %v", i, j, entry)
					}
				}
			}
		}
	}
}

func FuzzNPY(f *testing.F) {
	array := func(size int, values []float64, shape ...int) string {
		return string(npy.Append(npy.AppendHeader(nil, size, shape...), size, values))
	}
	fuzzReader(f, readSoundData, array(4, []float64{1, 2, 2, -3}, 2, 2), array(8, []float64{0, 1, 0, 1, 0, 1, 0, 1, 0}, 3, 3))
}

func FuzzMatrixMarket(f *testing.F) {
	// A valid sparse file of a few bytes may stand for gigabytes. Sizes above these are refused, and are tried.
	large := regexp.MustCompile(`(^|[^.\d])0*[1-9]\d{3,9}(\D|$)`)
	fuzzReader(f, func(t *testing.T, path string) {
		if content, _ := os.ReadFile(path); large.Match(content) {
			t.Skip()
		}
		readSoundData(t, path)
	},
		"%%MatrixMarket matrix coordinate pattern symmetric\n% a path\n3 3 2\n2 1\n3 2\n",
		"%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 0.5\n1 2 -1e-2\n2 1 -1e-2\n",
		"%%MatrixMarket matrix array integer symmetric\r\n2 2\r\n1\r\n2\r\n3\r\n",
		"%%MatrixMarket matrix coordinate real symmetric\n99999999999 99999999999 1\n2 1 1\n")
}

func FuzzEdgeList(f *testing.F) {
	fuzzReader(f, readSoundData, "# a path\n0 1\n1 2\n2 1\n3 3\n", "Source,Target,Weight\r\n\"Doe, J\",Zoë,1\r\nZoë,Li,1\r\n", "a b {}\nb c {'weight': 1}\n")
}

func FuzzGraphFormats(f *testing.F) {
	fuzzReader(f, readSoundData, "graph [ node [ id 0 label \"a\" ] # c\n edge [ source 0 target 1 value 2 ] ]",
		`<graphml><key id="w" attr.name="weight"/><graph><node id="a"/><edge source="a" target="b"><data key="w">2</data></edge></graph></graphml>`)
}

func FuzzTextMatrix(f *testing.F) {
	fuzzReader(f, readSoundData, "0.5,1.25\n1.25,-3e-2\n", "\ufeffA title\n\n;x;y\nx;1,5;2\ny;2;0,25\n", "0\t1\t0\t1\n1\t0\t0\t0\n0\t0\t0\t1\n1\t0\t1\t0\n")
}

func FuzzPriorTable(f *testing.F) {
	fuzzReader(f, func(t *testing.T, path string) {
		if text, _, err := datafile.ReadPrior(t.Context(), path); !refused(t, err) {
			_, err = prior.Parse(text)
			refused(t, err)
		}
	}, "value,mass\n0,0.9\n1,1/10\n", "Counts\nx;count\n−1,5;1.200\n2;30\nTotal;1.230\n", "mean\tvariance\tpercent\n0\t0\t90%\n1\t0.25\t10%\n")
}

func FuzzTrace(f *testing.F) {
	fuzzReader(f, func(t *testing.T, path string) {
		trace, err := datafile.ReadTrace(t.Context(), path, "")
		if refused(t, err) {
			return
		}
		runs := trace.Runs
		if len(runs) == 0 {
			t.Fatal("no run, and no error")
		}
		for _, run := range runs {
			if len(run) == 0 {
				t.Fatalf("an empty run in %v", runs)
			}
		}
	}, "step,mse,predicted\n0,0.16,0.16\n1,0.1,0.11\n2,nan,0.07\n", "# a b\n1.6e-01 1.5e-01\n9e-02 8e-02\n",
		string(npy.Append(npy.AppendHeader(nil, 8, 2, 1), 8, []float64{0.2, 0.1})))
}
