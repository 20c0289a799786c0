package main

import (
	"errors"

	"github.com/spikecheck/spikecheck/theory/replica"
)

type digitsFlag struct{}

func (digitsFlag) wantsDigits() bool { return false }

type certifyFlag struct{}

func (certifyFlag) wantsCertificate() bool { return false }

func (channelCommand) runExact(*session, *replica.Curve) error { return errors.ErrUnsupported }

func (thresholdsCommand) runExact(*session, *replica.Curve) error { return errors.ErrUnsupported }
