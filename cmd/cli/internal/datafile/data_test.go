package datafile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/theory/model"
)

// dataReader prints the ids, and then the upper triangle, the columns of a table, or the number of edges.
func dataReader(t *testing.T, options DataOptions) reader {
	return func(path string) (string, error) {
		data, err := ReadData(t.Context(), path, options)
		if err != nil {
			return "", err
		}
		var text []byte
		for i := range data.Size() {
			text = append(text, data.IDs.Name(i)+"|"...)
		}
		if data.Graph != nil {
			return fmt.Sprintf("%s %d edges", text, data.Graph.Edges()), nil
		}
		if data.Table != nil {
			rows, columns := data.Table.Dims()
			for j := range columns {
				text = fmt.Appendf(text, " %s:", data.ColumnIDs.Name(j))
				for i := range rows {
					text = fmt.Appendf(text, " %.4g", data.Table.At(i, j))
				}
			}
			return string(text), nil
		}
		for i := range data.Size() {
			for j := i; j < data.Size(); j++ {
				text = fmt.Appendf(text, " %.4g", data.Matrix.At(i, j))
			}
		}
		return string(text), nil
	}
}

const banner = "%%MatrixMarket matrix "

func TestAMatrixIsReadHoweverItWasSaved(t *testing.T) {
	read := dataReader(t, DataOptions{})
	const entries = " 1.5 -2 0 0.5 3 4"
	read.reads(t, "0|1|2|"+entries, "1.5,-2,0\n-2,0.5,3\n0,3,4\n", "# W\n 1.5\t-2  0\n-2 5e-1 3\n\n1e-9 3.000001 4", "1,5;-2;0;\r\n-2;0,5;3;\r\n0;3;4;\r\n",
		"a,b,c\n1.5,-2,0\n-2,0.5,3\n0,3,4\n", "0,1,2\n1.5,-2,0\n-2,0.5,3\n0,3,4\n", ",0,1,2\n0,1.5,-2,0\n1,-2,0.5,3\n2,0,3,4\n",
		npyOf([]float64{1.5, -2, 0, -2, 0.5, 3, 0, 3, 4}, 3, 3))
	read.reads(t, "a|b, c|d|"+entries, "gene,a,\"b, c\",d\na,1.5,-2,0\n\"b, c\",-2,0.5,3\nd,0,3,4\n")
	read.reads(t, "1|2|3|"+entries, banner+"array real general\n%c\n3 3\n1.5\n-2\n0\n-2\n0.5\n3\n0\n3\n4\n", banner+"array real symmetric\n3 3\n1.5\n-2\n0\n0.5\n3\n4\n",
		banner+"coordinate real symmetric\n3 3 6\n1 1 1.5\n2 1 -2\n3 1 0\n2 2 .5\n3 2 3\n3 3 4\n", "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 0\n\"2\" -2 0.5 3\n\"3\" 0 3 4\n")
	read.reads(t, "0|1|2|"+entries, "\"1,5\",-2,0\n-2,\"0,5\",3\n0,3,4\n")
	read.reads(t, "0|1|2| 1 2 3 5 6 9", "1,2,3\n2,5,6\n3,6,9\n")
	read.reads(t, "0|1| 1e-100 2e-100 3e-100", "1e-100,2e-100\n2e-100,3e-100\n")
	dataReader(t, DataOptions{Kind: AsMatrix}).reads(t, "1|2|3| 0 -2 0 0 0 0", banner+"coordinate real general\n3 3 2\n1 2 -2\n2 1 -2\n")
	dataReader(t, DataOptions{Kind: AsMatrix}).reads(t, "1|2|3| 0 1 0 0 0 0", banner+"coordinate pattern symmetric\n3 3 1\n2 1\n")
}

func TestABadMatrixIsRefusedWithItsPlace(t *testing.T) {
	dataReader(t, DataOptions{}).refuses(t, map[string]string{
		"1.5,2,3,4\n2,1,0\n3,0,1,0\n4,0,0,1\n":                      "line 2 has 3 numbers",
		"1.5,2\n2.1,1\n":                                            "row 2, column 1 is 2.1, and row 1, column 2 is 2",
		"1.5,2\nNaN,1\n":                                            "row 2, column 1 is NaN",
		",2.5,3.5,1\n2.5,1,0,1\n3.5,0,1,1\n1,1,1,1\n":               "line 1, column 1",
		"1.5,2\n1e300,1\n":                                          "row 2, column 1 is 1e+300",
		"1.5,2\n2,1e30\n":                                           "row 2, column 2",
		npyOf([]float64{1, math.Inf(1), 1, 1}, 2, 2):                "row 1, column 2 is +Inf",
		npyOf([]float64{1, 2}, 2):                                   "a vector",
		npyOf([]float64{1, 2}, 1e9, 1e9):                            "cannot hold",
		banner + "array real general\n2 2\n1\n2\n2\n":               "promises 4 entries, and the file ends after 3",
		banner + "array real general\n900000 900000\n1\n":           "cannot hold",
		banner + "array complex general\n1 1\n1 0\n":                "the banner",
		banner + "coordinate pattern general\n3 3 1\n1 2\n2 3\n":    "holds more",
		banner + "coordinate pattern general\n3 3 2\n1 2\n0 3\n":    "line 4",
		banner + "coordinate real general\n9 9 2\n1 2 1\n2 3 0.5\n": "line 4 has the weight 0.5",
	})
	dataReader(t, DataOptions{Kind: AsMatrix}).refuses(t, map[string]string{
		"1.5,2,3,4\n2,1,0,0\n":                                    "2 rows and 4 columns",
		"1.5,2\n2,1\n0.5,1\n0.5,3\n":                              "over 2 rows and 2 columns",
		banner + "coordinate pattern general\n3 4 1\n1 2\n":       "not square",
		banner + "coordinate real general\n2 2 1\n1 2 5\n":        "row 1, column 2 is 5, and row 2, column 1 is 0",
		banner + "coordinate real general\n2 2 2\n1 2 5\n1 2 5\n": "listed twice",
	})
}

func TestAHugeFirstEntryDoesNotTurnTheOthersIntoZeros(t *testing.T) {
	const cause = "would be lost"
	dataReader(t, DataOptions{}).refuses(t, map[string]string{
		"1.5,1e36,3\n1e36,1,2\n3,2,1\n":                                       cause,
		npyOf([]float64{-1e36, 2, 3, 2, 1, 2, 3, 2, 1}, 3, 3):                 cause,
		banner + "array real symmetric\n2 2\n1e36\n2\n3\n":                    cause,
		banner + "coordinate real symmetric\n2 2 3\n1 1 1\n2 1 2\n2 2 1e60\n": cause,
	})
}

func TestAGraphIsReadHoweverItWasSaved(t *testing.T) {
	read := dataReader(t, DataOptions{})
	read.reads(t, "0|1|2|7| 3 edges", "0 1\n1 2\n2 7\n", "# Nodes: 4\n# From\tTo\n0\t1\n1\t0\n1\t2\n2\t2\n7\t2\n0\t1", "My graph\n0 1\n1 2\n2 7\n",
		"0 1 {}\n1 2 {'weight': 1}\n2 7 {'colour': 'dark red'}\n", "0.0e+00 1.0e+00\n1.0e+00 2.0e+00\n2.0e+00 7.0e+00\n",
		"0,1,2\n1,2,2\n2,7,2\n0,7,0\n", "Type;Target;Source\nUndirected;1;0\nUndirected;2;1\nUndirected;7;2\n", "a,b,calls\n0,1,1\n1,2,1\n2,7,1\n7,2,1\n", ",from,to,time\n0,0,1,5\n1,1,2,6\n2,2,7,9\n")
	read.reads(t, "1|2|Ann Lee|007|#go| 3 edges", "1,2\n2,Ann Lee\n007,#go\n", "from,to\n1,2\n2,\"Ann\u00a0Lee\"\n007,#go\n", "1 2\n2 \"Ann Lee\"\n007 #go\n")
	read.reads(t, "250|250.0|V1| 3 edges", "250,250.0\n250.0,V1\nV1,250\n")
	read.reads(t, "1000|1e3|1E3| 3 edges", "1000 1e3\n1e3 1E3\n1E3 1000\n")
	read.reads(t, "a|b|1|2| 4 edges", "a b\nb 1\n1 2\n2 b\n", "Friends of a\n\na b\nb 1\n1 2\n2 b\n")
	read.reads(t, "4194303|x|4194304|0|00| 4 edges", "4194303 x\nx 4194304\n4194304 4194303\n0 00\n")
	read.reads(t, "ZA|NA|BW| 3 edges", "from,to\nZA,NA\nNA,BW\nBW,ZA\n", "ZA,NA\nNA,BW\nBW,ZA\n", "ZA NA\nNA BW\nBW ZA\n")
	read.reads(t, "u|v|w| 3 edges", "u v\nv w\nw u\n")
	read.reads(t, "99999999|5|12345678901| 2 edges", "99999999 5\n5 12345678901\n5 5\n")
	read.reads(t, "1|2|3|4| 2 edges", banner+"coordinate pattern symmetric\n4 4 2\n2 1\n3 2\n", banner+"coordinate integer general\n4 4 4\n2 1 1\n1 2 1\n3 2 1\n4 4 7\n")
	read.reads(t, "5|99999999| 1 edges", "99999999 5\n5 99999999\n5 5\n")
	read.reads(t, "0|1|2| 2 edges", "0,1,0\n1,0,1\n0,1,0\n")
	dataReader(t, DataOptions{IgnoreWeights: true}).reads(t, "0|1|2| 2 edges", "0 1 0.5\n1 2 3\n", "0 1 {'weight': 4}\n1 2 {'weight': 5}\n")
	dataReader(t, DataOptions{Kind: AsGraph}).reads(t, "0|1|2| 2 edges", "0 1\n1 2\n")
}

func TestABadGraphIsRefusedWithItsPlace(t *testing.T) {
	dataReader(t, DataOptions{}).refuses(t, map[string]string{
		"0 1 1\n1 2 1\n2 3 1\n3 4 2\n":               "line 4 has the weight 2",
		"0 1 1 7\n1 2 1 8\n2 3 2 9\n":                "line 3 has the weight 2",
		"0 1\n1 2\n2 3\n3 4 2\n":                     "line 4 has the weight 2",
		"a b -1\nb c -1\n":                           "line 1 has the weight -1",
		"0 1 {'weight': 4}\n1 2 {'weight': 5}\n":     "--ignore-weights",
		"source,target,calls\na,b,3\nb,c,4\n":        "--ignore-weights",
		"source,target,type,calls\na,b,x,3\nb,c,x,4": "--ignore-weights",
		"0 1\n1\n2 3\n3 4\n":                         "line 2, column 2",
		"a b\nb c\nc New York\nc a\n":                "line 3, column 3",
		"a,b\nb,d\n\"b,d\na,d\nc,d\nd,e\n":           "line 3 has a quotation mark",
		"from,to\n1,2\n2,NA\n3,1\n":                  `"NA" marks a missing one`,
		"a,b,c,d,e\n":                                "no row holds numbers",
		"source,target\n":                            "no row holds an edge",
	})
}

func TestAWeightedMatrixIsAGraphOnlyIfWeightsAreIgnored(t *testing.T) {
	const weighted = "0,2,0,0\n2,0,3,0\n0,3,0,0\n0,0,0,9\n"
	dataReader(t, DataOptions{}).reads(t, "0|1|2|3| 0 2 0 0 0 3 0 0 0 9", weighted)
	dataReader(t, DataOptions{IgnoreWeights: true}).reads(t, "0|1|2|3| 2 edges", weighted)
	dataReader(t, DataOptions{Kind: AsGraph}).refuses(t, map[string]string{weighted: "row 2, column 3 is 3"})
}

func sampled(t testing.TB, n int, format Format) (*model.Symmetric, string) {
	t.Helper()
	m, err := model.Observe(t.Context(), make([]float64, n), model.Gaussian{Variance: 1}, 1)
	var text bytes.Buffer
	if err != nil || format.WriteMatrix(t.Context(), &text, m) != nil {
		t.Fatal(err)
	}
	return m, text.String()
}

// marketText lists a matrix column by column, with coordinates or without, and all of it or its lower triangle.
func marketText(m *model.Symmetric, layout, symmetry string) string {
	var entries []byte
	count := 0
	for j := range m.Dim() {
		for i := range m.Dim() {
			if i < j && symmetry == "symmetric" {
				continue
			}
			count++
			if layout == "coordinate" {
				entries = fmt.Appendf(entries, "%d %d ", i+1, j+1)
			}
			entries = fmt.Appendf(entries, "%v\r\n", m.At(i, j))
		}
	}
	sizes := map[string][]any{"array": {m.Dim(), m.Dim()}, "coordinate": {m.Dim(), m.Dim(), count}}[layout]
	return fmt.Sprintln(banner, layout, "real", symmetry) + fmt.Sprintln(sizes...) + string(entries)
}

func TestAMatrixOfManyBlocksComesBackBitForBit(t *testing.T) {
	const n = 243
	m, _ := sampled(t, n, Format{0, 4})
	texts := []string{marketText(m, "array", "general"), marketText(m, "array", "symmetric"), marketText(m, "coordinate", "general")}
	for _, format := range []Format{{0, 4}, {0, 8}, {',', 8}, {' ', 4}} {
		_, text := sampled(t, n, format)
		texts = append(texts, text)
	}
	for _, text := range texts {
		data, err := ReadData(t.Context(), file(t, text), DataOptions{})
		if err != nil {
			t.Fatal(err)
		}
		want, got := make([]float64, n), make([]float64, n)
		for i := range want {
			m.Row(want, i)
			data.Matrix.Row(got, i)
			if !slices.Equal(got, want) {
				t.Fatalf("%.60q: row %d differs", text, i)
			}
		}
	}
}

func TestALongListKeepsEveryEdgeAndNamesALateFault(t *testing.T) {
	const n, late = 20_000, 19_000
	// ring joins each node to the next, but has the odd row at line late.
	ring := func(row, odd string) string {
		var text strings.Builder
		for i := 1; i <= n; i++ {
			if i == late {
				text.WriteString(odd)
			} else {
				fmt.Fprintf(&text, row, i, i%n+1)
			}
		}
		return text.String()
	}
	const market = banner + "coordinate integer general\n20000 20000 20000\n"
	read := reader(func(path string) (string, error) {
		data, err := ReadData(t.Context(), path, DataOptions{})
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%d edges up to %s", data.Graph.Edges(), data.IDs.Name(data.Size()-1)), nil
	})
	read.reads(t, "20000 edges up to 20000", ring("%d %d\n", "1 5\n"), ring("%d,%d,1.5\r\n", "1,5,1.50\n"), ring("%d, %d\n", "1,5\n"), ring("%d\t%d\r", "1\t5\r"),
		ring("%d %d {'weight': 2}\n", "1 5 {'weight': 2.0}\n"), market+ring("%d %d 1\n", "1 5 1\n"))
	read.reads(t, "19999 edges up to 20000", ring("%d %d 1\n", "1 5 0\n"), market+ring("%d %d 1\n", "1 5 0\n"))
	read.reads(t, "20000 edges up to 99999999", ring("%d %d\n", "1 99999999\n"))
	read.reads(t, "20000 edges up to 20000", ring("%d %d\n", "1 05\n"))
	read.refuses(t, map[string]string{
		ring("%d %d 1\n", "1 5 2\n"):                         "line 19000 has the weight 2",
		ring("%d %d {'weight': 2}\n", "1 5 {'weight': 3}\n"): "line 19000 has the weight 3",
		ring("%d %d\n", "1\n"):                               "line 19000, column 2",
		ring("%d %d\n", "1 \x00\n"):                          "line 19000 holds a zero byte",
		market + ring("%d %d 1\n", "1 20001 1\n"):            "line 19002",
		market + ring("%d %d 1\n", "0 5 1\n"):                "line 19002",
	})
}

func TestOneAsymmetricEntryIsFoundAnywhere(t *testing.T) {
	const n = 250
	for _, place := range [][2]int{{1, 0}, {32, 31}, {208, 207}, {209, 208}, {249, 0}, {249, 248}, {230, 215}, {160, 130}} {
		values := slices.Repeat([]float64{0.5}, n*n)
		values[place[0]*n+place[1]] = 0.51
		dataReader(t, DataOptions{}).refuses(t, map[string]string{npyOf(values, n, n): fmt.Sprintf("row %d, column %d is 0.51", place[0]+1, place[1]+1)})
	}
}

func TestManyNamesKeepTheirNodes(t *testing.T) {
	const n = 5000
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "node%d node%d\n", i, (i+1)%n)
	}
	data, err := ReadData(t.Context(), file(t, text.String()), DataOptions{})
	if err != nil || data.Size() != n || data.Graph.Edges() != n || data.IDs.Name(n-1) != "node4999" {
		t.Fatal(err)
	}
}

func TestNamesStayTextInTheEstimate(t *testing.T) {
	ids := IDs{names: []string{"=1+2", "@ann", `a "b", c`, "-5", "-x"}}
	var text strings.Builder
	err := WriteEstimate(t.Context(), &text, &ids, make([]float64, 5), make([]float64, 5), []uint8{0, 1, 0, 0, 0})
	if want := "id,mean,variance,group\n'=1+2,0,0,0\n'@ann,0,0,1\n\"a \"\"b\"\", c\",0,0,0\n-5,0,0,0\n'-x,0,0,0\n"; err != nil || text.String() != want {
		t.Error(text.String(), err)
	}
}
