package report

import (
	"bytes"
	"context"
	_ "embed" // the template, its style sheet and the typeset formulas
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

//go:generate sh assets/typeset.sh

var (
	//go:embed assets/page.html
	pageTemplate string
	//go:embed assets/page.css
	styleSheet string
	//go:embed assets/formulas.json
	typesetFormulas []byte
)

// maxPageBytes is the size that a page stays under, by listing less of each claim.
const maxPageBytes = 2_000_000

// detail is the most that the page shows of one claim. The verdict always rests on everything.
type detail struct{ rows, figures int }

// WriteHTML writes the page. It loads nothing and runs no script, and takes no markup from the evidence.
func (r *Report) WriteHTML(ctx context.Context, w io.Writer) error {
	names := nameLongPriors(r.Claims)
	layout, err := parseLayout(ctx, names)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	for _, most := range []detail{{40, 6}, {20, 4}, {10, 2}, {4, 1}, {1, 0}} {
		text.Reset()
		if err := layout.Execute(&text, r.newPage(names, most)); err != nil {
			return err
		}
		if text.Len() < maxPageBytes {
			break
		}
	}
	_, err = text.WriteTo(w)
	return err
}

// parseLayout holds every way by which markup enters the page: prose and numbers, which it escapes, the
// charts, which escape their own labels, and the style and formulas that are part of the program.
func parseLayout(ctx context.Context, names *priorNames) (*template.Template, error) {
	var formulas map[string]template.HTML
	if err := json.Unmarshal(typesetFormulas, &formulas); err != nil {
		return nil, err
	}
	prose := func(text string) (template.HTML, error) {
		return markScripts(withPowersOfTen(names.inProse(text))), ctx.Err()
	}
	return template.New("page").Funcs(template.FuncMap{
		"style":     func() template.CSS { return template.CSS(styleSheet) },
		"math":      func(tex string) template.HTML { return formulas[tex] },
		"prose":     prose,
		"command":   names.inCommand,
		"number":    func(digits int, x float64) template.HTML { return markScripts(notation.Number(x, digits)) },
		"count":     count,
		"words":     func(verdict any) string { return strings.ReplaceAll(fmt.Sprint(verdict), "-", " ") },
		"deviation": func(x float64) template.HTML { return markScripts(deviationText(x)) },
		"omitted": func(n int, noun string) string {
			if n == 0 {
				return ""
			}
			return count(n, "more "+noun)
		},
		"svg": func(figure evidence.Figure) (template.HTML, error) {
			var svg strings.Builder
			err := chart.SVG(&svg, figure)
			return template.HTML(svg.String()), err
		},
	}).Parse(pageTemplate)
}
