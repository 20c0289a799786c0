package datafile

import (
	"context"
	"fmt"
	"testing"
)

func signalReader(t *testing.T, dataText string, read func(context.Context, string, *Data) ([]float64, error)) reader {
	t.Helper()
	data, err := ReadData(t.Context(), file(t, dataText), DataOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return func(path string) (string, error) {
		signal, err := read(t.Context(), path, data)
		return fmt.Sprint(signal), err
	}
}

func TestASignalFollowsTheNodesThatHaveEdges(t *testing.T) {
	read := signalReader(t, "0 1\n1 3\n3 0\n", ReadSignal)
	read.reads(t, "[5 6 8]", "5\n6\n7\n8\n", "5,6,8\n", "id,s\n0,5\n1,6\n3,8\n", "3 8\n0 5\n1.0 6\n", "s,node\n8,3\n5,0\n6,1\n", npyOf([]float64{5, 6, 7, 8, 9}, 5))
	read.reads(t, "[0 6 8]", "0\n6\n7\n8\n", "0\n0.0\n6.0\n7.0\n8.0\n")
	read.refuses(t, map[string]string{"0\n0\n6\n7\n8\n": "ambiguous", "5\n6\n": "2 entries", "5\nNaN\n8\n": "entry 2", "1,2,3\n3,4,5\n5,6,7\n": "3 columns", "1,2\n3,4\n5,6\n": `label "0"`})
}

func TestASignalWithLabelsIsMatchedByLabel(t *testing.T) {
	for _, data := range []string{",a,b,c\na,1.5,2,3\nb,2,1,4\nc,3,4,1\n", "a,b,c\n1.5,2,3\n2,1,4\n3,4,1\n", "a b\nb c\nc a\n"} {
		read := signalReader(t, data, ReadSignal)
		read.reads(t, "[0 1 8]", ",0\nc,8\na,0\nb,1\n", "a,0\nb,1\nc,8\n", "s,gene\n8,c\n0,a\n1,b\n", ",gene,s\n0,c,8\n1,a,0\n2,b,1\n", "gene;s\nb;1\nz;9\nc;8\na;0\n", "c,b,a\n8,1,0\n", "\"x\"\n\"b\" 1\n\"a\" 0\n\"c\" 8\n")
		read.refuses(t, map[string]string{"a,5\nb,6\nd,8\n": `label "c"`, "a,5\nb,6\nb,7\nc,8\n": "comes twice", "a,5\nb,x\nc,7\nd,8\n": "line 2, column 2"})
	}
	signalReader(t, ",a,b,c\nx,1.5,2,3\ny,2,1,4\n", ReadColumnSignal).reads(t, "[5 6 8]", "c,8\na,5\nb,6\n", "5\n6\n8\n")
	signalReader(t, "a b\nb c\nc a\n", ReadSignal).refuses(t, map[string]string{"5\n6\n8\n": "nodes have names"})
}

func TestASignalIsReadAsPandasAndRWriteIt(t *testing.T) {
	signalReader(t, "1.5,2,3\n2,1,4\n3,4,1\n", ReadSignal).reads(t, "[0 1 2.5]", "0\n1\n2.5\n", "0\n0.0\n1.0\n2.5\n", ",0\n0,0\n1,1\n2,2.5\n", ",0\n2,2.5\n0,0\n1,1\n",
		"\"\",\"x\"\n\"1\",0\n\"2\",1\n\"3\",2.5\n", "3 2.5\n1 0\n2 1\n", "0,1,2\n0,1,2.5\n", "a,0\nb,1\nc,2.5\n")
}
