package cli

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestAFlagMeansWhatItSaysOrIsRefused(t *testing.T) {
	const refused = ""
	for line, want := range map[string]string{
		"--count 010 --seed 010 --real 010":           "{10 10 10 []  false}",
		"--count -1e3 --real -.5 --json":              "{-1000 0 -0.5 []  true}",
		"--seed 18446744073709551615":                 "{0 18446744073709551615 0 []  false}",
		"--seed 1e3 --output=--odd":                   "{0 1000 0 [] --odd false}",
		"-o - --names a,b":                            "{0 0 0 [a b] /dev/stdout false}",
		"-o --json":                                   refused,
		"--output=":                                   refused,
		"--names --json":                              refused,
		"--count --json":                              refused,
		"--count":                                     refused,
		"--count 1.5":                                 refused,
		"--count 1e999999999":                         refused,
		"--count 9007199254740993":                    refused,
		fmt.Sprint("--count ", uint64(math.MaxInt)+1): refused,
		"--seed 18446744073709551616":                 refused,
		"--seed -1":                                   refused,
		"--seed 0x10":                                 refused,
		"--real nan":                                  refused,
		"--real 1e999":                                refused,
	} {
		var flags struct {
			Count  int
			Seed   uint64
			Real   float64
			Names  []string
			Output outputPath `short:"o"`
			JSON   bool
		}
		_, err := kong.Must(&flags, valueSyntax()...).Parse(strings.Fields(line))
		if got := fmt.Sprint(flags); (err != nil) != (want == refused) || err == nil && got != want {
			t.Errorf("%s gives %s (%v), want %q", line, got, err, want)
		}
	}
}
