package datafile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// declaredGraph is a graph from a format that declares its nodes, so that some may have no edge.
type declaredGraph struct {
	*graphBuilder
	graphs, edges int
}

func (g *declaredGraph) declare(id string) error {
	if id == "" {
		return errs.Input("a node has no id: give each one")
	}
	g.node(id)
	return nil
}

// join takes an edge, whose weight is 1 if it is empty.
func (g *declaredGraph) join(source, target, weight string) error {
	g.edges++
	value, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(weight), "1"), 64)
	switch {
	case source == "" || target == "":
		return errs.Input("edge %d lacks a node: give it a source and a target", g.edges)
	case err != nil:
		return errs.Input("edge %d has the weight %.40q: give a number", g.edges, weight)
	}
	return g.link(source, target, value, g.edges)
}

func (g *declaredGraph) check() error {
	if g.graphs != 1 {
		return errs.Input("the file holds %d graphs: give one, with no other inside it", g.graphs)
	}
	return nil
}

// graphMLElement has the parts of a key, a node and an edge that are read.
type graphMLElement struct {
	ID      string `xml:"id,attr"`
	For     string `xml:"for,attr"`
	Name    string `xml:"attr.name,attr"`
	Default string `xml:"default"`
	Source  string `xml:"source,attr"`
	Target  string `xml:"target,attr"`
	Data    []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"data"`
	Graphs []struct{} `xml:"graph"`
}

// graphML reads the nodes by their ids, and the edges with the attribute named weight.
func (s source) graphML(options DataOptions) (*Data, error) {
	g := declaredGraph{graphBuilder: newGraphBuilder(options, "edge")}
	weightDefaults := map[string]string{} // by key; NetworkX declares one for each type
	decoder := xml.NewDecoder(s)
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // it is UTF-8 by now
	for {
		name, element, err := nextGraphMLElement(decoder)
		switch {
		case errors.Is(err, io.EOF):
			if err := g.check(); err != nil {
				return nil, err
			}
			return g.data(s.ctx)
		case err != nil:
			err = errs.Input("the GraphML is cut short or damaged (%.100q): save it again", err.Error())
		case name == "graph":
			g.graphs++
		case name == "hyperedge":
			err = errs.Input("the graph has a hyperedge: give edges of two nodes")
		case name == "key" && element.For != "node" && element.For != "graph" && strings.EqualFold(element.Name, "weight"):
			weightDefaults[element.ID] = element.Default
		case name == "node":
			g.graphs += len(element.Graphs)
			err = g.declare(element.ID)
		case name == "edge":
			err = g.join(element.Source, element.Target, element.weight(weightDefaults))
		}
		if err != nil {
			return nil, err
		}
	}
}

// nextGraphMLElement returns the name of the next element that opens, and the whole of a key, a node or an edge.
func nextGraphMLElement(decoder *xml.Decoder) (name string, element graphMLElement, err error) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return "", element, err
		}
		if start, opens := token.(xml.StartElement); opens {
			name = start.Name.Local
			if name == "key" || name == "node" || name == "edge" {
				err = decoder.DecodeElement(&element, &start)
			}
			return name, element, err
		}
	}
}

func (e graphMLElement) weight(defaults map[string]string) (weight string) {
	for _, data := range e.Data {
		if _, isWeight := defaults[data.Key]; isWeight {
			return data.Value
		}
	}
	for _, value := range defaults {
		weight = max(weight, value)
	}
	return weight
}
