package table_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/table"
)

func Example() {
	t, _ := table.Open(strings.NewReader("My prior\n\nvalue;mass\n0;0,75\n\"1.000,5\";0,25\n"))
	_, data := t.Numeric()
	rows, _ := t.Rows(context.Background(), data[0].Line, 100)
	for _, row := range rows {
		value, _ := t.Number(row.Cells[0])
		fmt.Println("line", row.Line, "has", value)
	}
	// Output:
	// line 4 has 0
	// line 5 has 1000.5
}

func open(t testing.TB, text string) *table.Table {
	t.Helper()
	opened, err := table.Open(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

// agrees checks the short cut against the standard library.
func agrees(t *testing.T, d table.Dialect, text string) {
	t.Helper()
	// What lies past the end of a cell must not count.
	if got, plain := d.Float([]byte(text + "12345678")[:len(text)]); plain {
		if want, err := strconv.ParseFloat(text, 64); err != nil || math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Errorf("%q is read as %v, and is %v (%v)", text, got, want, err)
		}
	}
}

func TestTheShortCutAgreesWithStrconv(t *testing.T) {
	d, rng := open(t, "0.5").Dialect, rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(40)-33), "efgE"[rng.IntN(4)], rng.IntN(22)-1, 64)
		if _, plain := d.Float([]byte(text)); !plain {
			t.Errorf("%q misses the short cut", text)
		}
		agrees(t, d, text)
	}
}

func TestLinesKeepTheirNumbersAcrossBlocksAndParts(t *testing.T) {
	const count = 60_000
	var text strings.Builder
	for line := 1; line <= count; line++ {
		if text.WriteString(strconv.Itoa(line) + " 7 " + strings.Repeat("x", 80) + "\r\n"); line == count/2 {
			text.WriteString(strings.Repeat(" ", 5<<20)) // the next line is longer than a block
		}
	}
	opened, next := open(t, text.String()), 3
	err := opened.Blocks(t.Context(), next, func(block table.Block) error {
		for _, part := range block.Cut(5) {
			for number, line := range part.Lines() {
				if first, _ := opened.Start(line); number != next || string(first) != strconv.Itoa(next) {
					return fmt.Errorf("line %d has the number %d and starts with %q", next, number, first)
				}
				next++
			}
		}
		return nil
	})
	if err != nil || next != count+1 {
		t.Error(next, err)
	}
}
