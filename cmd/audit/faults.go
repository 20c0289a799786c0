package main

// withoutCertificates keeps the proved thresholds out of threshold-order, so that no fault is caught by a comparison with golden/.
var withoutCertificates = fault{"no certificates", "checks/certificate.go", "t.Effort == Quick ||", "true ||"}

// faults are slips that a programmer could make: a sign, a factor of 2, an index off by one, a dropped term.
var faults = []fault{}
