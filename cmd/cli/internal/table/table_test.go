package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
)

func Example() {
	t, _ := table.Open(strings.NewReader("My prior\n\nvalue;mass\n0;0,75\n\"1.000,5\";0,25\n"))
	t.FindHeader()
	for row, err := range t.Rows() {
		if err != nil {
			fmt.Println(err)
			return
		}
		value, _ := t.Number(row.Cells[0])
		fmt.Println("line", row.Line, "has", value)
	}
	fmt.Println(strings.Join(t.Notes(), "\n"))
	// Output:
	// line 4 has 0
	// line 5 has 1000.5
	// line 3, "value,mass", was taken for a header
	// skipped 1 line above the table
}

func TestRowsFollowTheGrammarOfCSV(t *testing.T) {
	for text, want := range map[string]string{
		"\"a;1\",\"b;2\"\n\"c;3\",\"d\"\"4\"\n": `1["a;1" "b;2"] 2["c;3" "d\"4"] `,
		"a,\"b\n\n# c\"\r\nd,e\r\n":             `1["a" "b\n\n# c"] 4["d" "e"] `,
		"a\t\tb\rc\td\te\r":                     `1["a" "" "b"] 2["c" "d" "e"] `,
		"  0,5   1,5\n2,5\t3,5 4,5\n1,0 2,0\n":  `1["0,5" "1,5"] 2["2,5" "3,5" "4,5"] 3["1,0" "2,0"] `,
		"0,5;\n;\n0,25;\n":                      `1["0,5"] 3["0,25"] `,
		"a,5\" disk\nb,c\n":                     `1["a" "5\" disk"] 2["b" "c"] `,
		"0 1 {'a': 1, 'b': \"it's\"}\n1 2 {}\n": `1["0" "1"]{'a': 1, 'b': "it's"} 2["1" "2"]{} `,
		"a,b\n#_c,d\n# e,f\n#note\nb,c\n":       `1["a" "b"] 2["#_c" "d"] 5["b" "c"] `,
		"1 2\n#3 4\n#tag 4\n#no edge\n5 6\n":    `1["1" "2"] 3["#tag" "4"] 5["5" "6"] `,
	} {
		opened, err := table.Open(strings.NewReader(text))
		if err != nil {
			t.Fatal(text, err)
		}
		got := ""
		for row, err := range opened.Rows() {
			if err != nil {
				t.Fatal(text, err)
			}
			got += fmt.Sprintf("%d%q%s ", row.Line, row.Cells, row.Attributes)
		}
		if got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p))), nil
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 64 MB")
	}
	if _, err := table.Open(endless("x")); err == nil || !strings.Contains(err.Error(), "line 1 is longer") {
		t.Error(err)
	}
}
