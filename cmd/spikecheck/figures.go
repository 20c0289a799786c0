package main

import "github.com/spikecheck/spikecheck/checks/evidence"

// figureFlags are the output flags of a command whose result can be drawn.
type figureFlags struct {
	jsonFlag
}

// drawable is a result with a figure.
type drawable interface {
	result
	figure() evidence.Figure
}

func (f figureFlags) show(s *session, r drawable) error { return f.print(s, r) }
