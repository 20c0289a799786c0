package datafile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func traceIn(t *testing.T, text, metric string) (*Trace, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadTrace(t.Context(), path, metric)
}

func TestATraceIsReadHoweverItWasLaidOut(t *testing.T) {
	const logged = "iter,diff,overlap,MSE,matrix_mse,seconds\n0,inf,0.1,1,3,0\n1,0.3,0.2,0.5,2,0.1\n2,0.1,0.3,0.25,1.5,0.2\n"
	for _, c := range []struct {
		want, metric string
		texts        []string
	}{
		{"[[1 0.5 0.25]] []", "", []string{
			"1\n0.5\n0.25\n", "1,0.5,0.25\n", "0,1\n1,0.5\n2,0.25\n", "My run, n = 4000\n\nmse\n1.0\n0.5\n0.25\n",
			",0\n0,1\n1,0.5\n2,0.25\n", "mse;Step\n1;0\n0,5;1\n0,25;2\n", "t mse predicted\n0 1 1\n1 .5 .4\n2 .25 .2\n",
			"\"\",\"mse\"\n\"1\",1\n\"2\",0.5\n\"3\",0.25\n", "step,error,time\n1,1,9\n2,0.5,8\n3,0.25,7\n", logged}},
		{"[[3 2 1.5]] []", "matrix-mse", []string{logged}},
		{"[[0.1 0.2 0.3]] []", "overlap", []string{logged, "step,m,q\n0,0.1,1\n1,0.2,0.5\n2,0.3,0.4\n"}},
		{"[[0.1 0.2]] [[1 0.5]]", "", []string{"mse,Power,Overlap\n2,1,0.1\n1,0.5,0.2\n", "t,x·s/n,‖x‖²/n\n0,0.1,1\n1,0.2,0.5\n"}},
		{"[[0.2 0.1] [0.3 NaN]] []", "", []string{"0.2,0.3\n0.1,nan\n", "step,run1,run2\n0,0.2,0.3\n1,0.1,NaN\n", "mine,yours\n0.2,0.3\n0.1,nan\n"}},
		{"[[0.9 0.5 0.4 0.39] [0.8 0.45 0.31 0.3]] []", "", []string{
			"0.9,0.8\n0.5,0.45\n0.4,0.31\n0.39,0.3\n", "0.9,0.5,0.4,0.39\n0.8,0.45,0.31,0.3\n",
			",0,1,2,3\n0,0.9,0.5,0.4,0.39\n1,0.8,0.45,0.31,0.3\n", "seed,e0,e1,e2,e3\n7,0.9,0.5,0.4,0.39\n3,0.8,0.45,0.31,0.3\n",
			"run,mse\n5,0.9\n5,0.5\n5,0.4\n5,0.39\n6,0.8\n6,0.45\n6,0.31\n6,0.3\n6,0.29\n",
			"step,mse\n0,0.9\n1,0.5\n2,0.4\n3,0.39\n0,0.8\n1,0.45\n2,0.31\n3,0.3\n",
			"step,seed,mse\n0,1,0.9\n0,2,0.8\n1,1,0.5\n1,2,0.45\n2,1,0.4\n2,2,0.31\n3,1,0.39\n3,2,0.3\n"}},
	} {
		for _, text := range c.texts {
			trace, err := traceIn(t, text, c.metric)
			if err != nil {
				t.Errorf("%q: %v", text, err)
			} else if got := fmt.Sprint(trace.Runs, trace.Powers); got != c.want {
				t.Errorf("%q is read as %s, want %s", text, got, c.want)
			}
		}
	}
}

func TestATraceThatCannotBeReadIsRefusedWithTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"step,mse\n2,0.5\n3,0.4\n":        "line 2 is step 2",
		"0,0.5\n1,0.4\n3,0.3\n":           "where step 2 belongs",
		"0,16\n0,14\n0,13\n":              "decimal comma",
		"step\n0\n1\n":                    "no column holds errors",
		"loss,energy\n0.5,-3\n0.4,-3.5\n": "name the errors mse",
	} {
		if _, err := traceIn(t, text, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want an error with %q", text, err, cause)
		}
	}
}
