package spec

import "math/big"

// Mean returns E X for the unscaled mixture X.
func (s *Spec) Mean() *big.Rat { return new(big.Rat).Set(s.mean) }

// MeanSquare returns E X².
func (s *Spec) MeanSquare() *big.Rat { return new(big.Rat).Set(s.meanSquare) }

// Variance returns Var X.
func (s *Spec) Variance() *big.Rat { return new(big.Rat).Set(s.variance) }

// Moment returns E (X − about)^order.
func (s *Spec) Moment(order int, about *big.Rat) *big.Rat {
	sums, masses, places := s.powerSums(order, about)
	return new(big.Rat).SetFrac(&sums[order], masses.Mul(masses, places.Exp(places, big.NewInt(int64(order)), nil)))
}

func (s *Spec) findMoments() {
	sums, masses, places := s.powerSums(2, new(big.Rat))
	first := new(big.Int).Mul(masses, places)
	second := new(big.Int).Mul(first, places)
	s.mean, s.meanSquare = new(big.Rat).SetFrac(&sums[1], first), new(big.Rat).SetFrac(&sums[2], second)
	spread := new(big.Int).Mul(&sums[2], masses)
	spread.Sub(spread, new(big.Int).Mul(&sums[1], &sums[1]))
	s.variance = new(big.Rat).SetFrac(spread, new(big.Int).Mul(first, first))
}

// powerSums returns the integers with E (X − about)^k = sums[k]/(masses·places^k), for k = 0…order.
// Over common denominators no operation needs a gcd.
func (s *Spec) powerSums(order int, about *big.Rat) (sums []big.Int, masses, places *big.Int) {
	masses, places = big.NewInt(1), new(big.Int).Set(about.Denom())
	for _, c := range s.Components {
		includeDenominator(masses, c.Mass)
		includeDenominator(places, c.Mean)
		includeDenominator(places, c.Variance)
	}
	sums = make([]big.Int, order+1)
	var origin, offset, variance, previous, moment, term, next big.Int
	setNumerator(&origin, about, places)
	sums[0].Set(masses)
	for _, c := range s.Components {
		offset.Sub(setNumerator(&offset, c.Mean, places), &origin)
		variance.Mul(setNumerator(&variance, c.Variance, places), places)
		setNumerator(&moment, c.Mass, masses)
		// The moments of N(d, τ) obey M_k = d·M_{k−1} + (k−1)·τ·M_{k−2}.
		for k := 1; k <= order; k++ {
			next.Mul(&offset, &moment)
			if k > 1 && variance.Sign() > 0 {
				next.Add(&next, term.Mul(term.Mul(&variance, &previous), big.NewInt(int64(k-1))))
			}
			previous.Set(&moment)
			sums[k].Add(&sums[k], moment.Set(&next))
		}
	}
	return sums, masses, places
}

// includeDenominator makes multiple the least common multiple of itself and the denominator of x.
func includeDenominator(multiple *big.Int, x *big.Rat) {
	if x.IsInt() || multiple.Cmp(x.Denom()) == 0 {
		return
	}
	if rest := new(big.Int).Rem(multiple, x.Denom()); rest.Sign() != 0 {
		multiple.Mul(multiple, rest.Quo(x.Denom(), rest.GCD(nil, nil, rest, x.Denom())))
	}
}

// setNumerator sets z to x·denominator, which must be whole.
func setNumerator(z *big.Int, x *big.Rat, denominator *big.Int) *big.Int {
	if x.IsInt() {
		return z.Mul(denominator, x.Num())
	}
	return z.Mul(z.Quo(denominator, x.Denom()), x.Num())
}
