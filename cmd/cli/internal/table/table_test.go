package table_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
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

func TestLinesKeepTheirNumbersAcrossBlocks(t *testing.T) {
	const count = 60_000
	var text strings.Builder
	for line := 1; line <= count; line++ {
		if text.WriteString(strconv.Itoa(line) + " 7 " + strings.Repeat("x", 80) + "\r\n"); line == count/2 {
			text.WriteString(strings.Repeat(" ", 5<<20)) // the next line is longer than a block
		}
	}
	opened, next := open(t, text.String()), 3
	err := table.Blocks(t.Context(), opened, next, func(_ *int, block table.Block, turn *pipeline.Turn) error {
		return turn.InOrder(func() error {
			for number, line := range block.Lines() {
				if first, _ := opened.Start(line); number != next || string(first) != strconv.Itoa(next) {
					return fmt.Errorf("line %d has the number %d and starts with %q", next, number, first)
				}
				next++
			}
			return nil
		})
	})
	if err != nil || next != count+1 {
		t.Error(next, err)
	}
}
