package main

// withoutCertificates keeps the proved thresholds out of threshold-order, so that no fault is caught by a comparison with golden/.
var withoutCertificates = fault{"no certificates", "checks/paper/certificate.go", "t.Effort == checks.Quick ||", "true ||"}

const jumpAtAMP, jumpAtSpinodal = "the minimiser jumps at Δ_AMP", "the minimiser jumps at the spinodal"

// catchers names the claim that must catch a fault by itself, where it is not enough that some claim does.
var catchers = map[string]string{jumpAtAMP: "mutual-information", jumpAtSpinodal: "mutual-information"}

// faults are slips that a programmer could make: a sign, a factor of 2, an index off by one, a dropped term.
var faults = []fault{
	{"the denoiser has A for A/2", "theory/prior/denoise.go", "precision*offset*offset/2", "precision*offset*offset"},
	{"the denoiser drops a Gaussian's width", "theory/prior/denoise.go", "c.Mass*math.Sqrt(shrink)", "c.Mass"},
	{"Gaussians are drawn with τ for √τ", "theory/prior/sample.go", "math.Sqrt(c.Variance)*rng", "math.Abs(c.Variance)*rng"},
	{"the entropy has the wrong sign", "theory/prior/prior.go", "entropy -= c.Mass", "entropy += c.Mass"},

	{"the overlap drops (E S)²", "theory/replica/channel.go", "c.mean*c.mean + point.gain", "point.gain"},
	{"a Gaussian's information lacks its ½", "theory/replica/integrands.go", "math.Log1p(snr*part.variance) / 2", "math.Log1p(snr*part.variance)"},
	{"m′ is doubled", "theory/replica/integrands.go", "sums.slope += p.sums", "sums.slope += 2 * p.sums"},
	{"the equal-area rule has a sign wrong", "theory/replica/area.go", "r.left) + c.shortArea", "r.left) - c.shortArea"},
	{"the potential has 2Δ for 4Δ", "theory/replica/tensor.go", "e * sum * t.informationFactor()", "e * sum * 2 * t.informationFactor()"},
	{"SE feeds back the error", "theory/replica/evolution.go", "path[t].Overlap, delta", "path[t].MMSE, delta"},
	{"the matrix error has a sign wrong", "theory/replica/tensor.go", "((v-e)/v) + 1", "((v+e)/v) + 1"},
	{"the outlier is at v + Δ", "theory/replica/tensor.go", "v + delta/v", "v + delta"},
	{"Δ_spectral is v", "theory/replica/curve.go", "Spectral: c.law.spectralThreshold()", "Spectral: c.Prior.V"},
	{"the minimiser never leaves its branch", "theory/replica/solve.go", "best = transition.To", "best = transition.From"},
	{jumpAtAMP, "theory/replica/solve.go", "delta > transition.Delta", "delta > c.Thresholds.AMP"},
	{jumpAtSpinodal, "theory/replica/solve.go", "delta > transition.Delta", "delta > c.Thresholds.Spinodal"},

	{"the seed is a block short", "theory/ring/ring.go", "<= 2*r.Window()", "< 2*r.Window()"},
	{"the weights have w for w + 1", "theory/ring/ring.go", "/base) / base", "/base) / (base - 1)"},
	{"the ring wraps a block early", "theory/ring/ring.go", "right > r.Length", "right >= r.Length"},
	{"the mirror image is off by one", "theory/coupled/newton.go", "c.free - 1 - len(x) - k", "c.free - 2 - len(x) - k"},
	{"the free chain is a block too long", "theory/coupled/threshold.go", "r.Length-2*r.Window()", "r.Length+1-2*r.Window()"},
	{"the coupled potential is not coupled", "theory/coupled/potential.go", "r.Average(profile, c) / 4", "e / 4"},

	{"the lazy noise has Δ for √Δ", "theory/lazy/lazy.go", "order, math.Sqrt(delta)", "order, delta"},
	{"the coupled noise drops √Λ", "theory/lazy/coupled.go", "math.Sqrt(weight), math.Sqrt(weight)", "1, 1"},
	{"the logistic score drops a 2", "theory/model/channel.go", "math.Tanh(w/(2*c.Scale))", "math.Tanh(w/c.Scale)"},
	{"Student's score has ν for ν + 1", "theory/model/channel.go", "(c.Nu + 1) * z", "c.Nu * z"},
	{"an edge's score is not centred", "theory/model/channel.go", "c.Mu * (w - c.P)", "c.Mu * (w - 0.5)"},

	{"the Onsager term has the wrong sign", "theory/amp/step.go", "-s.OnsagerWeight*onsager", "s.OnsagerWeight*onsager"},
	{"AMP's precision is 5% high", "theory/amp/step.go", "s.Precision = power/s.Delta", "s.Precision = 1.05*power/s.Delta"},
	{"the spectral start drops 1/v", "theory/amp/spectral.go", "spectrum.strength-1", "spectrum.strength"},
	{"the spectral signal-to-noise ratio is off by v", "theory/amp/spectral.go", "s.Precision = snr / v", "s.Precision = snr"},
	{"the eigenvector takes the unlikely sign", "theory/amp/spectral.go", "odds < 0", "odds > 0"},
	{"the coupled Onsager term is not averaged", "theory/amp/coupled.go", "e.Ring.Average(onsagers, mu)", "onsagers[mu]"},
	{"the measured matrix error is doubled", "theory/amp/measure.go", "m.MatrixMSE = c.powerError", "m.MatrixMSE = 2 * c.powerError"},

	{"the likelihood lacks its ½", "theory/posterior/summer.go", "(z - shift/2)", "(z - shift)"},
	{"the free energy drops the prior", "theory/posterior/exact.go", "surprisal + s.logPrior + s.againstNoise", "surprisal + s.againstNoise"},
	{"pairs are scaled by n + 1", "theory/posterior/model.go", "1 / float64(m.N)", "1 / float64(m.N+1)"},
}
