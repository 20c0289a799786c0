package main

import "errors"

type posteriorCommand struct{}

func (posteriorCommand) Run(*session) error { return errors.ErrUnsupported }
