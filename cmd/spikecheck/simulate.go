package main

import "errors"

type simulateCommand struct{}

func (simulateCommand) Run(*session) error { return errors.ErrUnsupported }
