package table

import (
	"math"
	"strings"
	"testing"
)

// FuzzQuickNumbers sets the short cuts for plain lines against splitting the line and reading each cell in full.
func FuzzQuickNumbers(f *testing.F) {
	for _, line := range []string{"0.25,-1e-3,+7.", "12,345", "1,5;-2,25E+2", "1 2  3", "123456789012345678901234.5\t0.000000000000000000001", "1e400,.5,-", "12, 34, 1.5E1,  -0.123456789012345678, 7, 8, 9, 10, 11, 12, 13"} {
		for dialect := range uint8(5) {
			f.Add([]byte(line), dialect)
		}
	}
	dialects := []Dialect{{',', '.', true}, {';', ',', true}, {blanks, '.', true}, {'\t', '.', false}, {',', ',', true}}
	f.Fuzz(func(t *testing.T, text []byte, choice uint8) {
		d := dialects[int(choice)%len(dialects)]
		line := append(text[:len(text):len(text)], strings.Repeat("9e", 100)...)[:len(text)] // a line may be read past its end
		cells := d.Split(nil, line)
		agree := func(quick ...float64) {
			for i, got := range quick {
				if want, err := d.Number(cells[i]); err != nil || got != want && !(math.Abs(got-want) <= 1e-15*math.Abs(want)) {
					t.Fatalf("cell %d of %q is %v by the short cut, and %v, %v in full", i, line, got, want, err)
				}
			}
		}
		if quick, plain := d.plainFloats(nil, line); plain {
			agree(quick...)
		}
		if first, second, _, found := d.Pair(line); found {
			agree(float64(first), float64(second))
		}
	})
}
