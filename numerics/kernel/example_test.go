package kernel_test

import (
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

func ExampleAddProduct() {
	m, product := kernel.Panel{{1, 2}, {3, 4}}, make(kernel.Panel, kernel.Lanes)
	kernel.AddProduct(product, m, m)
	fmt.Println(product[0][:2], product[1][:2])
	// Output: [10 14] [14 20]
}
