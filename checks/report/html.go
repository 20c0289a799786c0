package report

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

var (
	//go:embed assets/*.html
	templates embed.FS
	//go:embed assets/page.css
	styleSheet string
)

// maxPageBytes is the size that a page stays under, by listing less of each claim. The evidence that it carries is
// never cut, so if that takes over half, the page may pass the limit by the excess.
const maxPageBytes = 2_000_000

// detail is the most that the page shows of one claim. The verdict always rests on everything.
type detail struct{ rows, figures int }

// WriteHTML writes the page. It loads nothing and runs no script, and takes no markup from the evidence.
func (r *Report) WriteHTML(ctx context.Context, w io.Writer) error {
	carried, err := r.packRuns(ctx)
	if err != nil {
		return err
	}
	limit := maxPageBytes / 2
	for _, run := range carried {
		limit += len(run)
	}
	names := nameLongPriors(r.Claims)
	layout, err := parseLayout(ctx, names, carried)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	for _, most := range []detail{{40, 6}, {40, 3}, {20, 2}, {10, 1}, {4, 1}, {1, 0}} {
		text.Reset()
		if err := layout.ExecuteTemplate(&text, "page.html", r.newPage(names, most)); err != nil {
			return err
		}
		if text.Len() < max(limit, maxPageBytes) {
			break
		}
	}
	_, err = text.WriteTo(w)
	return err
}

// parseLayout holds every way by which markup enters the page. Each escapes the text that it is given.
func parseLayout(ctx context.Context, names *priorNames, carried []template.HTMLAttr) (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"style":     func() template.CSS { return template.CSS(styleSheet) },
		"carried":   func() []template.HTMLAttr { return carried },
		"formula":   setFormula,
		"prose":     func(text string) (template.HTML, error) { return setProse(names.inProse(text)), ctx.Err() },
		"code":      keepNumbersWhole,
		"command":   func(text string) template.HTML { return keepNumbersWhole(names.inCommand(text)) },
		"number":    func(digits int, x float64) template.HTML { return markScripts(notation.Number(x, digits)) },
		"deviation": func(x float64) template.HTML { return markScripts(deviationText(x)) },
		"count":     count,
		"join":      strings.Join,
		"next":      func(index int) int { return index + 1 },
		"words":     func(verdict any) string { return strings.ReplaceAll(fmt.Sprint(verdict), "-", " ") },
		"omitted": func(n int, noun string) string {
			if n == 0 {
				return ""
			}
			return count(n, "more "+noun)
		},
		"draw": draw,
	}).ParseFS(templates, "assets/*.html")
}

// drawn is a figure in the page, and the addresses that hold its two files.
type drawn struct {
	Element  template.HTML
	SVG, CSV template.HTMLAttr
}

func draw(figure evidence.Figure) (drawn, error) {
	var picture, data bytes.Buffer
	if err := chart.SVG(&picture, figure); err != nil {
		return drawn{}, err
	}
	err := chart.CSV(&data, figure)
	return drawn{template.HTML(picture.String()), linkTo("image/svg+xml", picture.Bytes()), linkTo("text/csv;charset=utf-8", data.Bytes())}, err
}
