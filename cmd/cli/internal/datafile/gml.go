package datafile

import (
	"bufio"
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// gml reads the Graph Modelling Language: a list of keys, each with a number, a string or a list in brackets.
// A node is called by its label if each has one of its own, as NetworkX has it, and else by its id.
func (s source) gml(options DataOptions) (*Data, error) {
	const mostTokenBytes, mostDepth = 1 << 20, 100
	var (
		g      = declaredGraph{graphBuilder: newGraphBuilder(options, "edge")}
		labels = map[string]string{}
		open   []string              // the keys of the lists that are open
		fields = map[string]string{} // of the current node or edge
		err    error
	)
	tokens := bufio.NewScanner(s)
	tokens.Buffer(nil, mostTokenBytes)
	tokens.Split(splitGML)
	for err == nil && len(open) < mostDepth && tokens.Scan() {
		switch key := tokens.Text(); {
		case key == "]" && len(open) > 0:
			switch strings.Join(open, " ") {
			case "graph":
				g.graphs++
			case "graph node":
				labels[fields["id"]], err = fields["label"], g.declare(fields["id"])
			case "graph edge":
				err = g.join(fields["source"], fields["target"], cmp.Or(fields["weight"], fields["value"]))
			}
			open = open[:len(open)-1]
			if len(open) < 2 {
				clear(fields)
			}
		case key == "]" || key == "[" || !tokens.Scan() || tokens.Text() == "]":
			err = errs.Input("the GML is damaged at %.40q, after %d edges: give each key a value", key, g.edges)
		case tokens.Text() == "[":
			open = append(open, key)
		case len(open) == 2:
			fields[key] = html.UnescapeString(strings.Trim(tokens.Text(), `"`))
		}
	}
	if err == nil && (tokens.Err() != nil || len(open) > 0) {
		err = errs.Input("the GML is cut short or damaged after %d edges: save it again", g.edges)
	}
	if err = cmp.Or(err, g.check()); err != nil {
		return nil, err
	}
	names := make([]string, len(g.names))
	for i, id := range g.names {
		names[i] = labels[id]
	}
	if !slices.Contains(names, "") && len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
		g.names = names
	}
	return g.data(s.ctx)
}

// splitGML finds the next bracket, string or word, past any comment.
func splitGML(text []byte, atEOF bool) (advance int, token []byte, err error) {
	rest := bytes.TrimLeft(text, " \t\r\n")
	for bytes.HasPrefix(rest, []byte("#")) && bytes.ContainsAny(rest, "\r\n") {
		rest = bytes.TrimLeft(rest[bytes.IndexAny(rest, "\r\n"):], " \t\r\n")
	}
	skipped, length := len(text)-len(rest), 0
	switch {
	case len(rest) == 0 || rest[0] == '#':
		return skipped, nil, nil
	case rest[0] == '[' || rest[0] == ']':
		length = 1
	case rest[0] == '"':
		if end := bytes.IndexByte(rest[1:], '"'); end >= 0 {
			length = end + 2
		}
	default:
		length = bytes.IndexAny(rest, " \t\r\n[]")
	}
	if length <= 0 && !atEOF {
		return skipped, nil, nil
	} else if length <= 0 {
		length = len(rest)
	}
	return skipped + length, rest[:length], nil
}
