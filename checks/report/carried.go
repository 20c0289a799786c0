package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"regexp"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

const (
	packedType = "application/gzip"
	// maxUnpackedBytes bounds the evidence of one page, which a small file could otherwise make fill the memory.
	maxUnpackedBytes = 1 << 30
)

// linkTo returns the attribute of a link that holds a file within itself.
func linkTo(mediaType string, content []byte) template.HTMLAttr {
	return template.HTMLAttr(`href="data:` + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content) + `"`)
}

// packRuns returns a link to the whole evidence of each run.
func (r *Report) packRuns(ctx context.Context) ([]template.HTMLAttr, error) {
	links := make([]template.HTMLAttr, len(r.sources))
	for i, run := range r.sources {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		if err := cmp.Or(json.NewEncoder(packer).Encode(run.File), packer.Close(), ctx.Err()); err != nil {
			return nil, err
		}
		links[i] = linkTo(packedType, packed.Bytes())
	}
	return links, nil
}

// carriedRun cannot match text from the evidence, whose angle brackets the page escapes.
var carriedRun = regexp.MustCompile(`<a class="evidence" href="data:` + packedType + `;base64,([^"]*)"`)

// Read returns the runs in a file, which is stored evidence or a page that [Report.WriteHTML] wrote.
// The name is for messages.
func Read(name string, stored []byte) ([]Run, error) {
	texts, err := storedTexts(stored)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", name, err)
	}
	runs := make([]Run, len(texts))
	for i, text := range texts {
		runs[i].Name = name
		if len(texts) > 1 {
			runs[i].Name = fmt.Sprintf("%s, run %d", name, i+1)
		}
		if runs[i].File, err = evidence.Parse(text); err != nil {
			return nil, fmt.Errorf("%q: %w", runs[i].Name, err)
		}
	}
	return runs, nil
}

func storedTexts(stored []byte) ([][]byte, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(stored), []byte("<")) {
		return [][]byte{stored}, nil
	}
	links := carriedRun.FindAllSubmatch(stored, -1)
	if len(links) == 0 || !bytes.Contains(stored, []byte("</html>")) {
		return nil, errs.Input("the page is cut off, or carries no evidence: give the files that verify --json wrote")
	}
	texts, room := make([][]byte, len(links)), maxUnpackedBytes
	for i, link := range links {
		unpacker, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(link[1])))
		if err == nil {
			texts[i], err = io.ReadAll(io.LimitReader(unpacker, int64(room)+1))
		}
		if err != nil {
			return nil, errs.Input("the page's evidence is damaged (%v): give the files that verify --json wrote", err)
		}
		room -= len(texts[i])
		if room < 0 {
			return nil, errs.Limit("the page's evidence is over %d GiB: report on fewer runs at a time", maxUnpackedBytes>>30)
		}
	}
	return texts, nil
}
