package spike_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/theory/spike"
)

func ExampleParse() {
	model, _ := spike.Parse(" Rectangular: 1/2", "")
	fmt.Println(model, model.Alpha, model.Columns)
	// Output: rectangular:1/2 0.5 gaussian
}

func TestATensorOfOrderTwoIsWigner(t *testing.T) {
	for _, text := range []string{"", "wigner", "tensor:2"} {
		if model := spike.MustParse(text, ""); model != (spike.Model{}) || model.Order() != 2 {
			t.Errorf("%q gives %#v", text, model)
		}
	}
}

func TestABadModelIsRefusedWithItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"tensr:3", "", `"tensor"`}, {"tensor", "", "tensor:3"}, {"tensor:11", "", "2 to 10"}, {"wigner:2", "", "no parameter"},
		{"rectangular:0", "", "α"}, {"rectangular:nan", "", "α"}, {"rectangular:2", "gausian", "gaussian"}, {"tensor:3", "gaussian", "no columns"},
	} {
		if _, err := spike.Parse(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
}
