package checks

func posteriorClaims() []*Claim {
	return []*Claim{mutualInformation(), mmseFormula(), replicaBound(), finiteIdentities(), coupledInformation()}
}
