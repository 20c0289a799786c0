package quadrature_test

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/quadrature"
)

func Example() {
	fmt.Printf("%.14f\n", quadrature.Legendre(12).Integrate(math.Sin, 0, math.Pi))
	// Output: 2.00000000000000
}
