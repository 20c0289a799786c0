package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// ledger keeps each finished piece of a long audit as a line of JSON, so that the audit can be resumed.
type ledger[Result any] struct {
	file *os.File
	done map[string]Result
}

type entry[Result any] struct {
	Key    string `json:"key"`
	Result Result `json:"result"`
}

func openLedger[Result any](path string) (*ledger[Result], error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	l := &ledger[Result]{file, map[string]Result{}}
	for decoder := json.NewDecoder(file); ; {
		var e entry[Result]
		switch err := decoder.Decode(&e); {
		case errors.Is(err, io.EOF):
			return l, nil
		case err != nil:
			return nil, errors.Join(fmt.Errorf("%s is not this audit's ledger: %w", path, err), file.Close())
		}
		l.done[e.Key] = e.Result
	}
}

// get returns the result that is kept for a key, or else finds and keeps it.
func (l *ledger[Result]) get(key string, find func() (Result, error)) (Result, error) {
	if result, known := l.done[key]; known {
		return result, nil
	}
	result, err := find()
	if err != nil {
		return result, err
	}
	l.done[key] = result
	return result, json.NewEncoder(l.file).Encode(entry[Result]{key, result})
}
