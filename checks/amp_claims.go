package checks

func ampClaims() []*Claim { return []*Claim{seTracksAMP(), ampOptimal(), spectralTransition()} }
