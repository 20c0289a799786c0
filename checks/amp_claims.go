package checks

func ampClaims() []*Claim { return nil }
