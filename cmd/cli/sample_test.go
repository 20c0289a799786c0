package cli

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestASampledTableIsItsTwoFactorsPlusNoise(t *testing.T) {
	const rows, columns, delta = 60, 90, 0.01
	inFolder(t, map[string]string{"p.csv": "value,mass\n-2,0.5\n3,0.5\n"})
	printed := jsonOf[struct{ Columns int }](t, "sample --model rectangular:3/2 --prior rademacher --column-prior p.csv --delta 0.01 --n 60 -o T.csv --signal U.csv --column-signal V.csv")
	noise, u, v := numbersIn(t, "T.csv"), numbersIn(t, "U.csv"), numbersIn(t, "V.csv")
	if len(u) != rows || len(v) != columns || len(noise) != rows*columns || printed.Columns != columns || math.Abs(u[0]) != 1 || math.Abs(v[0]-0.5) != 2.5 {
		t.Fatal(len(noise), u, v, printed)
	}
	for k := range noise {
		noise[k] = (noise[k] - u[k/columns]*v[k%columns]/math.Sqrt(rows)) / math.Sqrt(delta)
	}
	const allowed = 5 // standard errors, which for N normals are √(1/N) and √(2/N)
	if mean, variance := stat.MeanVariance(noise, nil); math.Abs(mean) > allowed*math.Sqrt(1.0/(rows*columns)) || math.Abs(variance-1) > allowed*math.Sqrt(2.0/(rows*columns)) {
		t.Errorf("the noise has mean %v and variance %v", mean, variance)
	}
}

func TestSampleRefusesWhatItsModelCannotGive(t *testing.T) {
	const sample = "sample --prior rademacher --delta 0.5 "
	inFolder(t, map[string]string{"p.csv": "0,0.5\n1,0.5\n"})
	refuses(t, map[string]string{
		sample + "--n 9 -o T.npy --model tensor:3":                            "is a tensor",
		sample + "--n 9 -o G.edges --model rectangular:2":                     "no graph",
		sample + "--n 9 -o T.npy --column-signal V.npy":                       "--column-signal",
		sample + "--n 9 -o p.csv --model rectangular:2 --column-prior p.csv":  "written over",
		sample + "--n 9 -o T.npy --model rectangular:2 --column-signal V.xls": "cannot tell a format",
		sample + "--n 1e9 -o T.npy --model rectangular:1000":                  "of memory",
	})
}
