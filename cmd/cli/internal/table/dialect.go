package table

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Dialect is how a table writes its cells and numbers.
type Dialect struct {
	separator byte // blanks stands for any run of spaces and tabs
	mark      byte // the decimal mark
	markKnown bool // some number in the head can be read with this mark only
}

const blanks = ' '

// Line is a line of a table before it is split.
type Line struct {
	Number int
	Text   []byte
}

// head is the start of a table, as lines.
type head struct {
	first   []byte
	comment Line
	lines   []Line
	full    bool // later lines would not be taken
}

func headOf(block Block) (h head) {
	size := 0
	for number, line := range block.Lines() {
		if h.full = len(h.lines) == headRows || len(h.lines) >= leastHeadRows && size > headBytes; h.full {
			break
		}
		if line = bytes.Trim(line, " "); len(h.first) == 0 {
			h.first = line
		}
		switch {
		case isRemark(line) && len(h.lines) == 0:
			h.comment = Line{number, bytes.TrimLeft(line, "#% ")}
		case !isRemark(line) && len(bytes.Trim(line, " \t,;")) > 0:
			h.lines, size = append(h.lines, Line{number, line}), size+len(line)
		}
	}
	return h
}

// readHead sets the dialect, Head, Comment and First.
func (t *Table) readHead(h head) {
	t.Dialect, t.First = Dialect{separator: separatorOf(h.lines), mark: '.'}, h.first
	for _, line := range h.lines {
		if cells := t.Split(nil, line.Text); len(cells) > 0 {
			t.Head = append(t.Head, Row{line.Number, cells})
		}
	}
	t.Comment = Row{h.comment.Number, t.Split(nil, h.comment.Text)}
	t.findMark(t.Head)
}

// separatorOf returns the first separator that divides half of the later lines, as titles come first.
// The comma comes late, since it is also a decimal mark.
func separatorOf(lines []Line) byte {
	var cells [][]byte
	lines = lines[len(lines)/2:]
	for _, separator := range []byte{';', '\t', ',', '|'} {
		divided := 0
		for _, whole := range lines {
			line := whole.Text[:min(len(whole.Text), 1000)]
			// A last separator is enough: it marks a single column.
			if cells = (Dialect{separator: separator}).Split(cells[:0], line); len(cells) > 1 || separator != '\t' && line[len(line)-1] == separator {
				divided++
			}
		}
		if divided > 0 && 2*divided >= len(lines) {
			return separator
		}
	}
	return blanks
}

// isRemark reports a comment or a code fence. A word straight after # is no comment: it may be a node's name,
// or a spreadsheet's #N/A.
func isRemark(line []byte) bool {
	if len(line) == 0 || line[0] != '#' && line[0] != '%' {
		return bytes.HasPrefix(line, []byte("```"))
	}
	next, _ := utf8.DecodeRune(line[1:])
	return !unicode.IsLetter(next) && !unicode.IsDigit(next) && next != ',' && next != ';'
}

// Split appends the cells of a line to cells, without quotes, surrounding space and trailing empty cells.
// A blank row or a comment has none.
func (d Dialect) Split(cells [][]byte, line []byte) [][]byte {
	first := len(cells)
	if line = d.skipBlanks(line); isRemark(line) {
		return cells
	}
	for len(line) > 0 {
		cell, rest, quoted := cutQuoted(line)
		end := bytes.IndexByte(rest, d.separator)
		if end < 0 {
			end = len(rest)
		}
		if d.separator == blanks {
			if tab := bytes.IndexByte(rest[:end], '\t'); tab >= 0 {
				end = tab
			}
		}
		if tail := bytes.TrimSpace(rest[:end]); !quoted || len(tail) > 0 {
			cell = line[:len(line)-len(rest)+end]
		}
		cells, line = append(cells, bytes.TrimSpace(cell)), d.skipBlanks(rest[min(end+1, len(rest)):])
		if quoted && len(rest) == 0 && len(cells) == first+1 {
			return cells // a lone "" is how pandas writes a missing value in a single column
		}
	}
	for len(cells) > first && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// Start returns a line's first cell, and false for a blank row or a comment, without reading all of a long line.
func (d Dialect) Start(line []byte) (first []byte, filled bool) {
	const enough = 256
	cells := d.Split(nil, line[:min(len(line), enough)])
	if len(cells) < 3 {
		cells = d.Split(nil, line)
	}
	if len(cells) == 0 {
		return nil, false
	}
	return cells[0], true
}

func (d Dialect) skipBlanks(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && d.separator != '\t') {
		text = text[1:]
	}
	return text
}

// cutQuoted returns the quoted cell that starts text, and what follows it.
func cutQuoted(text []byte) (cell, rest []byte, quoted bool) {
	if text[0] != '"' {
		return nil, text, false
	}
	for i, doubled := 1, false; i < len(text); i++ {
		switch {
		case text[i] != '"':
		case i+1 < len(text) && text[i+1] == '"':
			i, doubled = i+1, true
		case doubled:
			return bytes.ReplaceAll(text[1:i], []byte(`""`), []byte(`"`)), text[i+1:], true
		default:
			return text[1:i], text[i+1:], true
		}
	}
	return nil, text, false
}

// Width returns the commonest number of cells in the rows, and among equals the largest.
func Width(rows []Row) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		count := len(row.Cells)
		if counts[count]++; counts[count] > counts[width] || counts[count] == counts[width] && count > width {
			width = count
		}
	}
	return width
}

// Numeric divides the head of a table of numbers into the rows above them, such as titles, names and units,
// and the rest. A row with one bad cell stays among the numbers, so that it is reported and not lost.
func (t *Table) Numeric() (above, data []Row) {
	width, start := Width(t.Head[len(t.Head)/2:]), 0
	isData := func(k int) bool {
		first := t.Head[k].Cells[0]
		return t.IsNumber(first) || width == 1 && (isSpoiltNumber(t.Head[k].Cells) || len(first) == 0 && k == 0)
	}
	for k := 0; k < len(t.Head) && !isData(k); k++ {
		if !slices.ContainsFunc(t.Head[k].Cells, t.IsNumber) {
			start = k + 1
		}
	}
	if start == 0 || len(t.Head[start-1].Cells) != width {
		// A title may hold numbers, as in "n = 4000", but it is not as wide as the table.
		for start < len(t.Head) && !isData(start) && len(t.Head[start].Cells) != width {
			start++
		}
	}
	return append([]Row{t.Comment}, t.Head[:start]...), t.Head[start:]
}

// isSpoiltNumber tells a row such as "about 0.16" or "~0.16" from the header of a single column.
func isSpoiltNumber(cells [][]byte) bool {
	text := bytes.Join(cells, []byte(" "))
	words := bytes.Fields(text)
	if len(words) == 0 || len(words) > 2 || bytes.ContainsAny(text, "=:") {
		return false
	}
	last := words[len(words)-1]
	return !bytes.ContainsFunc(last, unicode.IsLetter) && bytes.ContainsFunc(last, unicode.IsDigit) && bytes.ContainsFunc(last, unicode.IsPunct)
}
