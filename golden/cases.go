package golden

import "strings"

// Recipes returns the plan of the golden table.
func Recipes() []Recipe {
	const (
		wide   = "1e-10 1e-6 0.001 0.1 1 3 10 30 100 1000 1e4"
		sparse = "1e-10 0.001 1 10 25 45 80 300 1e4" // A rare atom shows near γ = 2 ln(1/ρ).
		few    = "1e-10 0.001 0.3 4 50"
	)
	var recipes []Recipe
	regime := ""
	add := func(prior, snrs, deltas string) {
		recipes = append(recipes, Recipe{Subject: Subject{Prior: prior}, Regime: regime, SNRs: strings.Fields(snrs), Deltas: strings.Fields(deltas)})
	}
	// These add to the last recipe.
	last := func() *Recipe { return &recipes[len(recipes)-1] }
	evolve := func(deltas string) { last().Evolutions = strings.Fields(deltas) }
	correct := func(deltas string) { last().Corrections = strings.Fields(deltas) }
	couple := func(rings ...Ring) { last().Rings = rings }
	observe := func(deltas string) { last().FiniteDeltas = strings.Fields(deltas) }

	regime = "named families"
	add("rademacher", wide+" 1400", "0.01 0.5 0.999 2")
	evolve("0.5 2")
	correct("0.02 0.2 0.999 1 4")
	observe("0.5 2")
	add("bernoulli:0.5", wide, "0.01 0.2 100")
	correct("0.01 0.2 1 100")
	evolve("0.2")
	observe("0.5")
	add("bernoulli:0.1", wide, "0.01")
	add("bernoulli:0.02", wide, "0.0001 0.0008 0.0012 0.00125 0.0015")
	evolve("0.0008 0.0012")
	correct("0.0001 0.0012 0.00125")
	couple(Ring{1, 16}, Ring{2, 32}, Ring{4, 32}, Ring{2, 8})
	add("community:0.3", wide, "0.5")
	correct("0.5 2")
	observe("4")
	add("community:0.05", wide, "0.9 1.2 1.7")
	evolve("0.9 1.2")
	correct("1 1.2 1.7")
	couple(Ring{1, 17}, Ring{2, 32})
	add("sparse-rademacher:0.5", wide, "0.1")
	evolve("0.1")
	add("sparse-rademacher:0.08", wide, "0.00635 0.0065")
	couple(Ring{1, 24})
	add("sparse-rademacher:0.09", few, "0.0079 0.008")

	regime = "very sparse"
	add("bernoulli:0.001", sparse, "1e-5")
	couple(Ring{1, 8})
	add("bernoulli:1e-6", sparse, "1e-10")
	add("bernoulli:1e-10", sparse, "5e-13")
	correct("2e-12")
	add("bernoulli:0.9999999999", sparse, "0.1")
	add("sparse-rademacher:0.001", sparse, "1e-5")
	add("sparse-rademacher:1e-10", sparse, "5e-13")
	add("community:1e-4", "1e-10 1e-6 1e-4 0.002 0.01 0.1 1", "100")
	add("community:1e-10", "1e-10 1e-9 4.5e-9 1e-8 1e-7 1e-5", "5e7")

	// The tricritical densities are 0.04139156…, 0.21132486… and 0.09641578…
	regime = "near a tricritical point"
	for _, prior := range []string{
		"bernoulli:0.041", "bernoulli:0.04139", "bernoulli:0.04139156", "bernoulli:0.04139157",
		"community:0.21", "community:0.2113", "community:0.21132486", "community:0.21132487",
		"sparse-rademacher:0.096", "sparse-rademacher:0.09641578", "sparse-rademacher:0.09641579",
	} {
		add(prior, few, "")
	}

	regime = "beyond A3"
	add("atoms:0=0.98999,1=0.01,8=0.00001", wide, "0.00058 0.0008 0.001")
	evolve("0.001")
	correct("0.0008 0.001")
	add("atoms:0=0.99899,1=0.001,4=0.00001", sparse, "")
	add("atoms:-8=5e-6,-1=0.005,0=0.98999,1=0.005,8=5e-6", few, "0.0007")
	add("atoms:0=0.998999,1=0.001,6=1e-6", sparse, "2e-5")                                 // two loops, but one jump across both
	add("atoms:0=0.9989999899999,1=0.001,40=1e-8,1e4=1e-13", "1e-10 5e-7 0.02 10 1e4", "") // three jumps

	regime = "awkward atoms"
	add("atoms:0=0.98,1=0.01,1.000000001=0.01", wide, "0.0012")
	correct("0.0012")
	add("atoms:1000=0.3,1001=0.7", wide, "")
	correct("1e6")
	add("atoms:-1=0.05,0.05263158=0.95", few, "0.002 0.004")
	add("atoms:0=0.98,1e6=0.02", "1e-22 1e-13 7e-12 1e-10", "1.2e21")
	add("atoms:0=0.98,1e-6=0.02", "1e-10 1e4 7e12 1e14", "1.2e-27")
	add("atoms:-3=1/64,-2=6/64,-1=15/64,0=20/64,1=15/64,2=6/64,3=1/64", wide, "1")
	add("atoms:-7=1e-10,-1=0.003,0=0.9869989999,0.5=0.01,3=1e-6", wide, "")

	regime = "Gaussian parts"
	add("gaussian", wide, "0.3 2")
	evolve("0.3")
	correct("0.3 2")
	add("gauss-bernoulli:0.1", wide+" 1e10", "0.005 0.012 0.0155")
	evolve("0.009")
	correct("0.012")
	couple(Ring{1, 16})
	add("gauss-bernoulli:1e-6", few, "1e-8")
	add("mixture:0=0.97,normal(1,0.25)=0.03", few, "0.0035")
	evolve("0.002")
	add("mixture:0=0.5,normal(-2,0.25)=0.2,normal(1,3)=0.25,3=0.05", few+" 1e6", "2")
	correct("2")
	add("mixture:normal(0,1e-8)=0.98,normal(1,1e-8)=0.02", few+" 1e9", "0.0012")

	inModel := func(model, columns, prior, deltas string) {
		add(prior, "1e-10 1 300", deltas)
		last().Model, last().ColumnPrior = model, columns
	}
	regime = "tensors"
	inModel("tensor:3", "", "rademacher", "0.25 0.3")
	evolve("0.25 0.4")
	couple(Ring{1, 12})
	inModel("tensor:3", "", "bernoulli:0.1", "0.0003 0.0005")
	evolve("0.0003")
	couple(Ring{2, 20})
	inModel("tensor:3", "", "bernoulli:0.3", "0.01")
	inModel("tensor:3", "", "gauss-bernoulli:0.3", "0.01")
	inModel("tensor:3", "", "bernoulli:0.17859", "")
	inModel("tensor:3", "", "atoms:0=0.98999,1=0.01,8=0.00001", "")
	inModel("tensor:4", "", "community:0.3", "0.2")
	inModel("tensor:5", "", "atoms:-1=0.2,0.5=0.5,2=0.25,3=0.05", "3")
	inModel("tensor:10", "", "bernoulli:0.1", "1e-11")

	regime = "rectangular matrices"
	inModel("rectangular:2", "gaussian", "sparse-rademacher:0.03", "0.04 0.05")
	evolve("0.04")
	couple(Ring{1, 16})
	inModel("rectangular:2", "gaussian", "bernoulli:0.01", "0.02 0.027")
	evolve("0.02")
	inModel("rectangular:2", "gaussian", "gauss-bernoulli:0.3", "0.2")
	inModel("rectangular:0.5", "gaussian", "community:0.05", "0.75")
	inModel("rectangular:3", "bernoulli:0.02", "bernoulli:0.01", "0.0012")
	evolve("0.0008")
	inModel("rectangular:1e-3", "community:0.05", "rademacher", "0.02")
	evolve("0.02")
	inModel("rectangular:1000", "atoms:1=0.5,3=0.5", "atoms:0=0.99,2=0.01", "1000")
	return recipes
}
