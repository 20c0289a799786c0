package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"text/tabwriter"
	"unicode/utf8"
)

type jsonFlag struct {
	JSON bool `help:"Print one JSON object." xor:"form"`
}

// result is what a command found. It marshals to the command's JSON.
type result interface {
	// table writes the readable form, with tabs between columns.
	table(w io.Writer)
}

func (f jsonFlag) print(s *session, r result) error {
	if f.JSON {
		return writeJSON(s.out, r)
	}
	buffer := bufio.NewWriter(s.out)
	columns := tabwriter.NewWriter(buffer, 0, 0, 2, ' ', 0)
	r.table(columns)
	if err := columns.Flush(); err != nil {
		return err
	}
	return buffer.Flush()
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// optional is a number that may be infinite or absent: null in JSON, and "none" in a table.
type optional float64

func (x optional) absent() bool { return math.IsInf(float64(x), 0) || math.IsNaN(float64(x)) }

func (x optional) MarshalJSON() ([]byte, error) {
	if x.absent() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(x))
}

// String gives ten digits, which is the accuracy of a threshold.
func (x optional) String() string {
	if x.absent() {
		return "none"
	}
	return fmt.Sprintf("%.10g", float64(x))
}

// lambda returns 1/Δ, which is absent if Δ is.
func (x optional) lambda() optional {
	if x.absent() {
		return x
	}
	return 1 / x
}

// abridged shortens the text of a prior with very many atoms for a heading.
func abridged(text string) string {
	if utf8.RuneCountInString(text) <= 120 {
		return text
	}
	return fmt.Sprintf("%.100s…", text)
}
