package checks

func posteriorClaims() []*Claim { return nil }
