package npy_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	reference "codeberg.org/sbinet/npyio/npy"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
)

func Example() {
	file := bytes.NewBuffer(npy.Append(npy.AppendHeader(nil, 4, 2), 4, []float64{0.5, -3}))
	reader, _ := npy.NewReader(file)
	values := make([]float64, reader.Shape[0])
	_ = reader.Read(values)
	fmt.Println(values)
	// Output: [0.5 -3]
}

func TestAnotherLibraryReadsWhatIsWritten(t *testing.T) {
	want := []float64{1, 0.1, 0.1, -4e200}
	var got []float64
	if err := reference.Read(bytes.NewReader(npy.Append(npy.AppendHeader(nil, 8, 2, 2), 8, want)), &got); err != nil || !slices.Equal(got, want) {
		t.Error(got, err)
	}
}

func TestEveryRealTypeOfAnotherLibraryIsRead(t *testing.T) {
	for _, array := range []any{[]float32{0, -2}, []float64{0, -2}, []int8{0, -2}, []int32{0, -2}, []int64{0, -2}, []uint16{0, 65535}} {
		var file bytes.Buffer
		if err := reference.Write(&file, array); err != nil {
			t.Fatal(err)
		}
		reader, err := npy.NewReader(&file)
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float64, 2)
		if err := reader.Read(got); err != nil || fmt.Sprint(got) != fmt.Sprint(array) {
			t.Errorf("%T %[1]v is read as %v", array, got)
		}
	}
}

func TestBigEndianFloatsAreRead(t *testing.T) {
	reader, err := npy.NewReader(strings.NewReader(strings.Replace(string(npy.AppendHeader(nil, 4, 1)), "<", ">", 1) + "\xc0\x20\x00\x00"))
	if err != nil {
		t.Fatal(err)
	}
	got := []float64{0}
	if err := reader.Read(got); err != nil || got[0] != -2.5 {
		t.Error(got, err)
	}
}

func TestADamagedHeaderIsAnError(t *testing.T) {
	good := string(npy.AppendHeader(nil, 8, 3, 3))
	for _, text := range []string{good[:7], good[:60], strings.Replace(good, "f8", "c8", 1), strings.Replace(good, "(3", "(x", 1), npy.Magic + "\x02\x00\xff\xff\xff\xff"} {
		if _, err := npy.NewReader(strings.NewReader(text)); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
