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
	file := bytes.NewBuffer(npy.Append(npy.AppendHeader(nil, 4, 2), 4, []float64{0.5, -3}, 1))
	header, _ := npy.ReadHeader(file)
	values := make([]float64, header.Shape[0])
	header.Decode(values, file.Bytes())
	fmt.Println(values)
	// Output: [0.5 -3]
}

func TestAnotherLibraryReadsWhatIsWritten(t *testing.T) {
	want := []float64{1, 0.1, 0.1, -4e200}
	var got []float64
	if err := reference.Read(bytes.NewReader(npy.Append(npy.AppendHeader(nil, 8, 2, 2), 8, want, 1)), &got); err != nil || !slices.Equal(got, want) {
		t.Error(got, err)
	}
}

func TestEveryRealTypeOfAnotherLibraryIsRead(t *testing.T) {
	for _, array := range []any{[]float32{0, -2}, []float64{0, -2}, []int8{0, -2}, []int32{0, -2}, []int64{0, -2}, []uint16{0, 65535}} {
		var file bytes.Buffer
		if err := reference.Write(&file, array); err != nil {
			t.Fatal(err)
		}
		header, err := npy.ReadHeader(&file)
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float64, 2)
		if header.Decode(got, file.Bytes()); fmt.Sprint(got) != fmt.Sprint(array) {
			t.Errorf("%T %[1]v is read as %v", array, got)
		}
	}
}

func TestBigEndianFloatsAreRead(t *testing.T) {
	header, err := npy.ReadHeader(strings.NewReader(strings.Replace(string(npy.AppendHeader(nil, 4, 1)), "<", ">", 1)))
	got := []float64{0}
	if header.Decode(got, []byte{0xc0, 0x20, 0, 0}); err != nil || got[0] != -2.5 {
		t.Error(got, err)
	}
}

func TestADamagedHeaderIsAnError(t *testing.T) {
	good := string(npy.AppendHeader(nil, 8, 3, 3))
	for _, text := range []string{good[:7], good[:60], strings.Replace(good, "f8", "c8", 1), strings.Replace(good, "(3", "(x", 1), npy.Magic + "\x02\x00\xff\xff\xff\xff"} {
		if _, err := npy.ReadHeader(strings.NewReader(text)); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
