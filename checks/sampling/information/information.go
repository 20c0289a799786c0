// Package information measures the mutual information and the errors at equilibrium: by exact sums at small n, and by
// integrating AMP's error along a path at large n. It serves the paper's claims on them, and the command posterior.
package information
