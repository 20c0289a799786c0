package datafile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func file(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func npyOf(values []float64, shape ...int) string {
	return string(npy.Append(npy.AppendHeader(nil, 8, shape...), 8, values))
}

// reader prints what it reads from a file.
type reader func(path string) (string, error)

// reads checks that every text is read as want.
func (read reader) reads(t *testing.T, want string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got, err := read(file(t, text)); got != want || err != nil {
			t.Errorf("%.200q is read as %s (%v), want %s", text, got, err, want)
		}
	}
}

// refuses checks that every text gets a typed error of one line, which holds its cause.
func (read reader) refuses(t *testing.T, causes map[string]string) {
	t.Helper()
	for text, cause := range causes {
		got, err := read(file(t, text))
		typed := errors.As(err, new(*errs.InputError)) || errors.As(err, new(*errs.LimitError))
		if !typed || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.80q gives %s (%v), want an error with %q", text, got, err, cause)
		}
	}
}

func ExampleReadPrior() {
	path := filepath.Join(os.TempDir(), fmt.Sprint("prior", os.Getpid()))
	_ = os.WriteFile(path, []byte("value,count\n0,90\n2.5,10\n"), 0o600)
	defer func() { _ = os.Remove(path) }()
	fmt.Println(ReadPrior(context.Background(), path))
	// Output: atoms:0=90/100,2.5=10/100 [line 1, "value,count", was taken for a header] <nil>
}

func priorReader(t *testing.T) reader {
	return func(path string) (string, error) {
		text, _, err := ReadPrior(t.Context(), path)
		return text, err
	}
}

func TestAPriorIsReadHoweverItWasSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune("value\tmass\r\n−1.5\t0.25\r\n2\t0.75\r\n")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	priorReader(t).reads(t, "atoms:-1.5=0.25,2=0.75",
		"-1.5,0.25\n2,0.75", "\ufeffVALUE,MASS\r-1.5,.25\r2.0,7.5e-1\r", string(wide), "  -1.5   1/4\n\n  2   3/4\n",
		"Prior of the survey\nRows,2\n\nvalue,probability\n-1.5,25%\n2,75%\n,\nTotal,100%\n",
		"mass;value;note\n0,25;-1,5;low\n0,75;2;\n", "# value mass\n-1.5 0.25\n2 0.75\n",
		"0,1\n-1.5,0.25\n2,0.75\n", ",0,1\n0,-1.5,0.25\n1,2,0.75\n", "\"p\" \"x\"\n\"1\" 0.25 -1.5\n\"2\" 0.75 2\n",
		",value,p\n0,-1.5,0.25\n1,2,0.75\n", "\"x\",\"p\"\n\"-1,5\",\"0,25\"\n\"2\",\"0,75\"\n")
	priorReader(t).reads(t, "atoms:0=1500/2000,0.5=500/2000", "0,1500\n0.5,500\n", "0,\"1,500\"\n0.5,500\n", "value;count\n0;1.500\n0,5;500\n")
	priorReader(t).reads(t, "atoms:0=1/4,1=3/4", "0,1\n1,3\n")
	priorReader(t).reads(t, "mixture:0=0.9,normal(1,0.25)=0.1", "mean,variance,mass\n0,,0.9\n1,0.25,0.1\n")
	priorReader(t).reads(t, "atoms:0.12345678901234567890123=(1/3),1=(2/3)", "0.12345678901234567890123,1/3\n1,2/3\n")
}

func TestABadPriorFileIsRefusedWithItsPlace(t *testing.T) {
	priorReader(t).refuses(t, map[string]string{
		"":                               "empty",
		"PK\x03\x04\x00":                 "workbook",
		"0,1\n-1,3\n2,1\n":               "line 1 is ambiguous",
		"value,mass\n":                   "no row holds numbers",
		"0,0.5\n1,0.3\n":                 "sum to 0.8",
		"0,0.5\n1,-0.5\n":                "line 2, column 2",
		"about 0,0.5\n1,0.5\n":           "line 1, column 1",
		"0,NaN\n1,1\n":                   "line 1, column 2",
		"0,1e-999999999\n1,1\n":          "one atom",
		"0;1,500\n1;20\n":                "decimal comma or a thousands comma",
		"value;count\n0;1.500\n1;20\n":   "whole number",
		"0,1,0.5\n5,2,0.5\n":             "name them",
		"mean,sd,mass\n0,1,1\n":          "standard deviations",
		strings.Repeat("1,1\n", 1001):    "limit is 1000",
		strings.Repeat("1,1\n", 100_000): "limit of 20000 cells",
	})
}
