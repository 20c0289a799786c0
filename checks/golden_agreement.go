package checks

func goldenClaims() []*Claim { return nil }
