package replica

// MismatchedMoments returns x·s/n and ‖x‖²/n after the step of [Channel.MismatchedStep].
func (c *Channel) MismatchedMoments(overlap, power, delta float64) (nextOverlap, nextPower float64) {
	next := c.denoise(c.law.mismatchedField(overlap, power, delta))
	return next.overlap, next.power
}
