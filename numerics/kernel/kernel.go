// Package kernel holds the inner loops that decide the speed. Each has a plain Go twin, which runs on
// processors without AVX2 and FMA, and everywhere under the build tag purego. The assembly is generated
// by the nested module gen, one program a topic: run go generate here.
package kernel

// Name tells which set of kernels runs: "avx2" or "go".
func Name() string {
	if useAVX2 {
		return "avx2"
	}
	return "go"
}
