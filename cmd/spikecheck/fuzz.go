package main

type fuzzCommands struct{}
