package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

type batchCommand struct{}

func (batchCommand) Help() string {
	return `Each line of standard input is a JSON array of a command's words, such as ["solve", "--prior", "bernoulli:0.02", "--delta", 0.001]. Each is answered at once by one line: that command's --json object, or {"error": …, "status": …}. A prior is analysed once, however often it is named.

Example:

	spikecheck batch < commands.jsonl`
}

// maxLineBytes leaves room for a prior of the most atoms, each with its longest numbers.
const maxLineBytes = 1 << 20

type batchError struct {
	Error  string     `json:"error"`
	Status exitStatus `json:"status"`
}

func (batchCommand) Run(s *session) error {
	// One session and one parser serve every line. Building the parser takes longer than most answers.
	var answer bytes.Buffer
	inner := &session{ctx: s.ctx, suite: s.suite, out: &answer, log: s.log}
	parser, err := inner.newParser()
	if err != nil {
		return err
	}
	for input := bufio.NewReaderSize(s.in, maxLineBytes); ; {
		line, err := readLine(s.ctx, input)
		if errors.Is(err, io.EOF) {
			return nil
		}
		answer.Reset()
		if _, tooLong := errors.AsType[*errs.LimitError](err); err != nil && !tooLong {
			return err
		} else if !tooLong {
			err = errs.Guard(func() error { return inner.answer(parser, line) })
		}
		if status, message := statusOf(err); message != nil {
			answer.Reset()
			_ = writeJSON(&answer, batchError{message.Error(), status}) // a buffer takes any text and number
		}
		if _, err := s.out.Write(answer.Bytes()); err != nil {
			return err
		}
	}
}

// readLine waits for a line, or for ctx to end. It skips a line that is too long, and returns a LimitError for it.
func readLine(ctx context.Context, input *bufio.Reader) ([]byte, error) {
	var line []byte
	finished := make(chan error, 1)
	go func() {
		var more bool
		var err, refusal error
		for line, more, err = input.ReadLine(); more; _, more, err = input.ReadLine() {
			refusal = errs.Limit("the line passes its limit of %d bytes: put a long prior in a file", maxLineBytes)
		}
		if refusal != nil {
			err = refusal
		}
		finished <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-finished:
		return line, err
	}
}

func (s *session) answer(parser *kong.Kong, line []byte) error {
	var items []json.RawMessage
	if err := json.Unmarshal(line, &items); err != nil || len(items) == 0 {
		return errs.Input(`the line is not a JSON array of a command's words: write one such as ["thresholds", "--prior", "rademacher"]`)
	}
	words := make([]string, len(items))
	for i, item := range items {
		if json.Unmarshal(item, &words[i]) != nil { // a number stands for its own digits
			words[i] = string(item)
		}
	}
	if words[0] == "batch" || slices.ContainsFunc(words, func(word string) bool { return word == "--help" || word == "-h" || word == "--version" }) {
		return errs.Input("batch, --help and --version have no answer in JSON: give another command")
	}
	if !slices.Contains(words, "--json") {
		words = append(words, "--json")
	}
	s.inputs = nil
	// kong resets the values of a parser that is used again, but not which of them were given.
	for _, command := range parser.Model.Children {
		for _, flag := range command.Flags {
			flag.Set = false
		}
		for _, argument := range command.Positional {
			argument.Set = false
		}
	}
	return s.execute(parser, words)
}
