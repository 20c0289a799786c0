package kernel_test

import (
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

func ExampleGemm() {
	m, product := kernel.Strided{Data: []float64{1, 2, 3, 4}, Rows: 2, Columns: 2, RowStep: 2, ColumnStep: 1}, make([]float64, 4)
	kernel.Gemm(product, m, m.T())
	fmt.Println(product)
	// Output: [5 11 11 25]
}
