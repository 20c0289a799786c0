package datafile

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
)

func packed(text string) string {
	var archive bytes.Buffer
	w := gzip.NewWriter(&archive)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return archive.String()
}

func integers(values []byte, shape ...int) string {
	return strings.Replace(string(npy.AppendHeader(nil, 1, shape...)), "<f", "|i", 1) + string(values)
}

func TestAnEdgeListIsReadAsPandasRAndNetworkXWriteIt(t *testing.T) {
	read := dataReader(t, DataOptions{})
	read.reads(t, "3|4|5|9| 3 edges", ",0,1\n0,3,4\n1,4,5\n2,5,9\n", ",0,1\n7,3,4\n2,4,5\n0,5,9\n", " 0 1\n0 3 4\n1 4 5\n2 5 9\n", "\"\",\"V1\",\"V2\"\n\"1\",3,4\n\"2\",4,5\n\"3\",5,9\n",
		"\"V1\" \"V2\"\n\"1\" 3 4\n\"2\" 4 5\n\"3\" 5 9\n", "\"to\" \"from\"\n\"1\" 3 4\n\"2\" 4 5\n\"3\" 5 9\n", "0,1,2\n3,4,1\n4,5,1\n5,9,1\n4,3,1\n",
		"3 4 {'weight': 1, 'color': 'red'}\n4 5 {'color': 'a, b', 'weight': np.float64(1.0)}\n5 9 {}\n", "% sym\n3 4 1 1200\n4 5 1 1201\n5 9 1 1202\n",
		"3,4.0\n4,5.0\n5,9.0\n", packed("3 4\n4 5\n5 9\n"), integers([]byte{3, 4, 4, 5, 5, 9}, 3, 2),
		npyOf([]float64{3, 4, 4, 5, 5, 9}, 3, 2), ",Unnamed: 0,a,b\n0,0,3,4\n1,1,4,5\n2,2,5,9\n",
		"edge,a,b\n1,3,4\n2,4,5\n3,5,9\n4,4,3\n5,5,4\n6,9,5\n7,3,3\n8,4,4\n", integers([]byte{3, 4, 5, 4, 4, 5, 9, 3}, 2, 4))
	read.reads(t, "a;1|#_b|c| 3 edges", "\"source\",\"target\"\n\"a;1\",\"#_b\"\n\"#_b\",\"c\"\n\"c\",\"a;1\"\n", "0,1\n\"a;1\",#_b\n#_b,c\nc,\"a;1\"\n",
		"\"V1\",\"V2\"\n\"a;1\",\"#_b\"\n\"#_b\",\"c\"\n\"c\",\"a;1\"\n")
	read.reads(t, "0|1|2|3|4| 2 edges", "7,3,12,5,9\n0,1,0,0,0\n1,0,0,0,0\n0,0,0,1,0\n0,0,1,0,0\n0,0,0,0,0\n")
	read.reads(t, "1|2|3| 1 edges", banner+"coordinate pattern general\n%a,b\n%c,d\n%e,\"f\n3 3 1\n2 1\n")
	dataReader(t, DataOptions{Kind: AsGraph}).reads(t, "3|4|5| 2 edges", npyOf([]float64{3, 4, 1, 4, 5, 1}, 2, 3))
}

const (
	gmlText = `Creator "me"
# a comment
graph [ directed 1
  node [ id 0 label "a &amp; [b]" graphics [ id 9 ] ] node [ id 1 label "c" ] node [ id 2 label "alone" ]
  edge [ source 1 target 0 weight 2 ] edge [ source 0 target 1 value 2.0 ]]`
	graphMLText = `<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="edge" attr.name="weight"><default>2</default></key><graph>
<node id="a &amp; [b]"/><node id="c"/><node id="alone"/><edge source="c" target="a &amp; [b]"/>
<edge source="c" target="a &amp; [b]"><data key="d0">2.0</data></edge></graph></graphml>`
)

func TestGMLAndGraphMLAreRead(t *testing.T) {
	read := dataReader(t, DataOptions{})
	read.reads(t, "a & [b]|c|alone| 1 edges", gmlText, graphMLText, packed(gmlText))
	read.reads(t, "0|1|2| 1 edges", strings.Replace(gmlText, "alone", "c", 1))
	read.refuses(t, map[string]string{
		gmlText[:len(gmlText)-1]:                     "cut short",
		graphMLText[:len(graphMLText)-20]:            "cut short",
		gmlText + "\n" + gmlText:                     "2 graphs",
		strings.Replace(gmlText, "2.0", "3", 1):      "edge 2 has the weight 3",
		strings.Replace(graphMLText, "2.0", "3", 1):  "edge 2 has the weight 3",
		strings.Replace(gmlText, "source 1", "", 1):  "edge 1 lacks a node",
		strings.Replace(gmlText, "weight 2", "x", 1): "damaged",
	})
}

func TestAFormatThatIsNotReadIsNamed(t *testing.T) {
	archive := packed(strings.Repeat("1 2\n2 3\n", 500))
	dataReader(t, DataOptions{}).refuses(t, map[string]string{
		"*Vertices 2\n1 \"a\"\n":                            "Pajek",
		"PK\x03\x04" + strings.Repeat("\xff", 26) + "a.npy": ".npz",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00":              "Excel",
		"\xfd7zXZ\x00":                                      "xz",
		"\x28\xb5\x2f\xfd\x04":                              "Zstandard",
		"\x89HDF\r\n\x1a\n":                                 "HDF5",
		"\x80\x04\x95":                                      "pickle",
		packed("X\n\x00\x00\x00\x03"):                       "R's own",
		"<?xml version='1.0'?>\n<gexf version=\"1.2\">":     "GEXF",
		"strict graph \"\" {\na -- b;\n}":                   "DOT",
		`{"nodes": []}`:                                     "JSON",
		archive[:len(archive)-5]:                            "gzip",
	})
}

func TestNumbersThatAreNotSquareAreATable(t *testing.T) {
	read := dataReader(t, DataOptions{})
	const entries = " 0: 1.5 2.5 1: 2 -1 2: 3 4"
	byColumns := strings.Replace(npyOf([]float64{1.5, 2.5, 2, -1, 3, 4}, 2, 3), "False, 'shape': (2,3,), }", "True, 'shape': (2,3,), } ", 1)
	read.reads(t, "0|1|"+entries, "1.5,2,3\n2.5,-1,4\n", "0,1,2\n1.5,2,3\n2.5,-1,4\n", ",0,1,2\n0,1.5,2,3\n1,2.5,-1,4\n", packed("1.5 2 3\n2.5 -1 4\n"),
		npyOf([]float64{1.5, 2, 3, 2.5, -1, 4}, 2, 3), byColumns)
	read.reads(t, "x|y|z| a: 1.5 2.5 3.5 b: 2.5 1.5 0.5", "sample,a,b\nx,1.5,2.5\ny,2.5,1.5\nz,3.5,0.5\n", "\"a\" \"b\"\n\"x\" 1.5 2.5\n\"y\" 2.5 1.5\n\"z\" 3.5 0.5\n")
	read.reads(t, "1|2| 1: 1.5 0 2: 0 0 3: 0 4", banner+"coordinate real general\n2 3 2\n2 3 4\n1 1 1.5\n", banner+"array real general\n2 3\n1.5\n0\n0\n0\n0\n4\n")
	read.reads(t, "0|1|2| u: 1.5 2.5 3.5 v: 1 2 3", "u,v\n1.5,1\n2.5,2\n3.5,3\n")
	read.reads(t, "x|y|z| a: 1.5 2.5 3.5 b: 2.5 1.5 0.5", ",Unnamed: 0,a,b\n0,x,1.5,2.5\n1,y,2.5,1.5\n2,z,3.5,0.5\n")
	read.reads(t, "2|3|4|5|6|7|8|9| a: 0.5 0 0 0 0 0 0 0 b: 1 1 1 1 1 1 1 2", "sample,a,b\n2,0.5,1\n3,0,1\n4,0,1\n5,0,1\n6,0,1\n7,0,1\n8,0,1\n9,0,2\n")
	dataReader(t, DataOptions{Kind: AsTable}).reads(t, "0|1| 0: 5 3 1: 2 4", "5,2\n3,4\n", npyOf([]float64{5, 2, 3, 4}, 2, 2))
	read.refuses(t, map[string]string{"1.5\n2.5\n3.5\n": "at least two", ",0\na,1\nb,-1\nc,1\n": "at least two", "a,1.5,2\nb,2.5,1\nTotal,4,3\n": "totals", "1.5,2,3\n2.5,NaN,4\n": "row 2, column 2", "1.5,2\n3,4\n": "--as table"})
}

func TestALargeMeanCostsNoDigits(t *testing.T) {
	const mean = 1e9
	values := []float64{mean + 0.25, mean + 1, mean + 2, mean + 1, mean - 3, mean + 0.5, mean + 2, mean + 0.5, mean}
	for _, text := range []string{npyOf(values, 3, 3), npyOf(values[:6], 2, 3), banner + "array real general\n3 3\n" + strings.NewReplacer(" ", "\n", "[", "", "]", "").Replace(fmt.Sprint(values))} {
		data, err := ReadData(t.Context(), file(t, text), DataOptions{})
		if err != nil {
			t.Fatal(err)
		}
		at := data.Matrix.At
		if data.Table != nil {
			at = data.Table.At
		}
		for k, want := range values[:6] {
			if got := at(k/3, k%3); math.Abs(got-want) > 1e-6 { // float32 alone would err by 32
				t.Errorf("%.30q: entry %d is %v, want %v", text, k, got, want)
			}
		}
	}
}

func TestAllThatIsSkippedOrMergedIsCounted(t *testing.T) {
	read := reader(func(path string) (string, error) {
		data, err := ReadData(t.Context(), path, DataOptions{})
		if err != nil {
			return "", err
		}
		return strings.Join(data.Notes, "; "), nil
	})
	for text, notes := range map[string]string{
		"0 1\n1 2\n2 0\n": "",
		"Title\n# note\n,from,to,weight,type\n0,1,2,1,x\n1,2,1,1,x\n2,3,3,1,x\n3,2,4,0,x\n4,2.0,3,1,x\n": `line 3, ",from,to,weight,type", was taken for a header; ` +
			"column 1 was taken for an index of the rows; skipped 1 line above the table; skipped 1 comment line; skipped 1 column beside the nodes and the weight; " +
			"merged 1 edge, listed again or in the other direction; dropped 1 loop; dropped 1 edge of weight 0; merged 1 other spelling of a node's number, such as 7.0 with 7",
		"0,1\n1,2\n2,0\n":      "line 1 was read as an edge from 0 to 1, but it may be the header that pandas writes: if so, change it to source,target",
		"x,y\na,b\nb,c\nc,a\n": `"x" and "y", in line 1, occur nowhere else and were read as nodes: if they are a header, call them source and target`,
		"a,b\n1.5,2\n2,1\n":    `line 1, "a,b", was taken for a header`,
	} {
		read.reads(t, notes, text)
	}
}

func BenchmarkReadData(b *testing.B) {
	_, binary := sampled(b, 4000, Format{0, 4})
	_, csv := sampled(b, 2000, Format{',', 8})
	var edges strings.Builder
	for k := range 2_000_000 {
		fmt.Fprintln(&edges, k/10+1, k*7919%199_999+1)
	}
	for name, text := range map[string]string{"npy": binary, "csv": csv, "edges": edges.String()} {
		b.Run(name, func(b *testing.B) {
			path := file(b, text)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := ReadData(context.Background(), path, DataOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
