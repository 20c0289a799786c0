package chart

import (
	"fmt"
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// The layout is measured in Liberation Sans, and Arial and Helvetica have the same widths.
const fontAttributes = `font-family="Liberation Sans, Arial, Helvetica, sans-serif"`

// The canvas escapes all text and knows no scripts. These control characters, which no printable text
// holds, mark the scripts until finishText turns them into elements.
const (
	lowerStart, lowerEnd = "\x01", "\x02"
	raiseStart, raiseEnd = "\x03", "\x04"
	scriptSize           = 0.75
)

var textFinisher = strings.NewReplacer(
	lowerStart, `<tspan dy="2.5" font-size="75%">`, lowerEnd, `</tspan><tspan dy="-2.5">&#8203;</tspan>`,
	raiseStart, `<tspan dy="-3.5" font-size="75%">`, raiseEnd, `</tspan><tspan dy="3.5">&#8203;</tspan>`,
	"\n\t"+`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, ` style="`,
)

// finishText sets the scripts, and lets each text inherit the font.
func finishText(svg string) string { return textFinisher.Replace(svg) }

// restyle gives one of package plot's styles our font and our scripts.
func restyle(style *text.Style, size vg.Length) {
	style.Color, style.Font, style.Handler = color.Black, font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, scriptHandler
}

func centredText() text.Style {
	style := text.Style{XAlign: draw.XCenter, YAlign: -0.4}
	restyle(&style, fontSize)
	return style
}

func textWidth(label string) vg.Length { return centredText().Width(label) }

// scripts is a [text.Handler] that sets subscripts and superscripts.
type scripts struct{ text.Plain }

var scriptHandler = scripts{text.Plain{Fonts: font.DefaultCache}}

func (h scripts) Box(line string, face font.Font) (width, height, depth vg.Length) {
	for _, run := range notation.Runs(line) {
		var length vg.Length
		length, height, depth = h.Plain.Box(run.Text, face)
		if run.Level != notation.Baseline {
			length *= scriptSize
		}
		width += length
	}
	return width, height, depth
}

func (h scripts) Draw(c vg.Canvas, lines string, style text.Style, at vg.Point) {
	h.Plain.Draw(&scriptCanvas{c, h, style, len(h.Lines(lines))}, lines, style, at)
}

// scriptCanvas marks the scripts of each line, and aligns it by the width that it then has. It also
// spaces the lines as they were measured, where the plain handler would set them solid.
type scriptCanvas struct {
	vg.Canvas
	handler   scripts
	style     text.Style
	linesLeft int
}

func (c *scriptCanvas) FillString(face font.Face, at vg.Point, line string) {
	marked := ""
	for _, run := range notation.Runs(line) {
		marked += [...]string{"", lowerStart, raiseStart}[run.Level] + run.Text + [...]string{"", lowerEnd, raiseEnd}[run.Level]
	}
	length, _, _ := c.handler.Box(line, face.Font)
	c.linesLeft--
	at.X += vg.Length(c.style.XAlign) * (length - face.Width(line))
	at.Y += vg.Length(c.linesLeft) * (face.Extents().Height - face.Font.Size)
	c.Canvas.FillString(face, at, marked)
}

// printable puts a space for each character that XML cannot hold or a reader cannot see, and drops what no label has room for.
func printable(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf("%.300s", label))
}

// wrap breaks a label into lines of at most the given length, at spaces where it can. An ellipsis stands for what does not fit.
func wrap(label string, length vg.Length, mostLines int) string {
	const tiedEquals = "\u00a0=\u00a0"
	var lines []string
	label = strings.ReplaceAll(notation.PowersOfTen(printable(label)), " = ", tiedEquals)
	for rest := []rune(strings.TrimSpace(label)); len(rest) > 0; {
		end := len(rest)
		for textWidth(string(rest[:end])) > length {
			if space := strings.LastIndexByte(string(rest[:end]), ' '); space > 0 {
				end = len([]rune(string(rest)[:space]))
			} else {
				end -= 1 + end/20
			}
		}
		if end < len(rest) && len(lines) == mostLines-1 {
			rest, end = append(rest[:max(end-2, 0)], '…'), max(end-2, 0)+1
		}
		lines, rest = append(lines, string(rest[:end])), []rune(strings.TrimSpace(string(rest[end:])))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), tiedEquals, " = ")
}
