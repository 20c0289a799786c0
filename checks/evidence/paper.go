package evidence

// Paper describes the paper's suite. It is here because stored evidence that names no suite means that one.
func Paper() Suite {
	return Suite{
		Title:   "Rank-one matrix estimation: analysis of algorithmic and information theoretic limits by the spatial coupling method",
		Authors: []string{"Jean Barbier", "Mohamad Dia", "Nicolas Macris", "Florent Krzakala", "Lenka Zdeborová"},
		Source:  "arXiv:1812.02537",
		Install: "go install github.com/spikecheck/spikecheck/cmd/spikecheck@latest",
		Terms: []Term{
			{Name: "The model", Meaning: "A signal s has n independent entries from a prior P_0 with second moment v. It is seen through a symmetric matrix, with noise of variance Δ. Much of the literature uses λ = 1/Δ.",
				Formula: `W_{ij} = \frac{s_i s_j}{\sqrt{n}} + \sqrt{\Delta}\, Z_{ij}, \qquad s_i \sim P_0, \qquad Z_{ij} \sim \mathcal{N}(0,1)`},
			{Name: "Other models", Meaning: "A case that names no model has the one above. In rectangular:α the matrix u_i v_j/√n has n rows and αn columns, each with a prior of their own. In tensor:p the signal is seen through a symmetric tensor of order p."},
			{Name: "Priors", Meaning: "bernoulli:ρ is 1 with probability ρ, and else 0. rademacher is ±1. sparse-rademacher:ρ is ±1 with probability ρ, and else 0. community:ρ is √((1−ρ)/ρ) with probability ρ, and else −√(ρ/(1−ρ)). gaussian is N(0,1), and gauss-bernoulli:ρ is that with probability ρ, and else 0. atoms:x=p,… takes each value x with probability p, and in mixture:… a value may be normal(mean, variance). A prior is centred if its mean is 0."},
			{Name: "Scalar channel", Meaning: "I(γ) and mmse(γ) are the information, in nats, and the least mean square error of one entry S seen as √γ S + Z. The overlap is m(γ) = v − mmse(γ)."},
			{Name: "Errors", Meaning: "The vector error E of an estimate x is ‖x − s‖²/n. Its matrix error is the same for the n² products s_i s_j. The MMSE is the least error of any estimate."},
			{Name: "AMP and SE", Meaning: "Approximate message passing (AMP) is the algorithm of arXiv:1812.02537. State evolution (SE) predicts its vector error at each step, from E = v. E_good is where SE comes to rest if it starts from E = 0.",
				Formula: `E^{(t+1)} = T(E^{(t)}) = \operatorname{mmse}\left(\frac{v - E^{(t)}}{\Delta}\right)`},
			{Name: "Potential", Meaning: "The replica-symmetric potential. Its least value predicts the information for each entry, and its minimiser the MMSE. Its stationary points are the fixed points of SE, which lie on the curve Δ(γ) = m(γ)/γ.",
				Formula: `i_{\mathrm{RS}}(E;\Delta) = \frac{E^2}{4\Delta} + I\left(\frac{v - E}{\Delta}\right)`},
			{Name: "Thresholds", Meaning: "As Δ grows, SE gains a second fixed point at Δ_AMP, the least value of i_RS stops being analytic at Δ_RS, and the fixed point of low error vanishes at Δ_spinodal. The top eigenvector knows of the signal below Δ_spectral = v²."},
			{Name: "Phases", Meaning: "In the easy phase AMP reaches the MMSE, and in the hard phase it stops at a worse minimum. In the impossible phase nothing beats the prior's mean. The hard phase of a family of priors closes at its tricritical point."},
			{Name: "Coupled model", Meaning: "A ring of L + 1 blocks of n entries, each observed with its neighbours within a window w, at strengths Λ_μν. Its seed is the few blocks whose signal is given to the algorithm: this is not the random seed of a run. Δ_AMP,w,L is the first Δ at which SE on the ring gets stuck above E_good."},
			{Name: "Lazy matrix", Meaning: "A noise matrix that is drawn only along the directions in which an algorithm multiplies it. It has the law of a stored one, but for the variance of its diagonal, and lets n reach millions."},
			{Name: "Fixed composition", Meaning: "The signal holds each atom in its expected share, in random order. This removes a fluctuation of order n^−½ and leaves the limit as it is."},
			{Name: "A1", Meaning: "The prior is discrete and bounded, and its mean is not zero. Cases outside A1 are checked too, and say so."},
			{Name: "A2", Meaning: "State evolution tracks AMP on the coupled model."},
			{Name: "A3", Meaning: "There is at most one first-order transition: Δ(γ) has at most one local maximum. arXiv:1812.02537 words this more weakly."},
		},
	}
}
