package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"
)

// IndexNames mark a column of row labels. The last is what pandas calls an index that it has read back.
const IndexNames = "id index node name label row unnamed0"

// IsNamed reports whether a column's name is one of the space-separated names, whatever its case and punctuation.
func IsNamed(name, names string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return slices.Contains(strings.Fields(names), strings.Join(words, ""))
}

// setAside takes rows from the top of the head, as titles, names or units.
func (t *Table) setAside(rows int) {
	t.above, t.Head = append(t.above, t.Head[:rows]...), t.Head[rows:]
}

// SetHeader takes a row of the head for the header, and those above it for titles.
func (t *Table) SetHeader(k int) {
	if !t.lacksCorner(t.Head[k], t.Head[k+1:]) {
		t.Width = len(t.Head[k].Cells)
	}
	t.setAside(k + 1)
}

// FindHeader sets aside the titles, and the rows of words above a table that has numbers. A row with one bad cell
// stays among the data, so that it is reported and not lost. A header of words above words, or of nothing but
// numbers, is the caller's to decide: see [Table.StartsByCounting].
func (t *Table) FindHeader() {
	numeric := t.hasNumericColumn()
	labelled := !slices.ContainsFunc(firstCells(t.Late()), t.IsNumber)
	isData := func(k int) bool {
		switch row, first := t.Head[k], t.Head[k].Cells[0]; {
		case t.IsNumber(first):
			return true
		case t.Width == 1:
			return spoiltNumber.MatchString(strings.Join(row.Cells, " ")) || first == "" && k == 0
		case len(row.Cells) != t.Width:
			return false
		case t.HasNumber(row):
			return labelled
		default: // two words that come again are the nodes of an edge
			return !numeric || t.Width == 2 && first != "" && ComesAgain(t.Head[k+1:], row.Cells...)
		}
	}
	start := 0
	for k := 0; k < len(t.Head) && !isData(k); k++ {
		if !t.HasNumber(t.Head[k]) {
			start = k + 1
		}
	}
	if start == 0 || len(t.Head[start-1].Cells) != t.Width {
		// A title may hold numbers, as in "n = 4000", but it is not as wide as the table.
		for start < len(t.Head) && !isData(start) && len(t.Head[start].Cells) != t.Width {
			start++
		}
	}
	t.setAside(start)
	if len(t.Head) > 1 && t.numbersAfterCorner() {
		t.setAside(1)
	}
}

// hasNumericColumn reports a column with numbers in most of the later rows of the head.
func (t *Table) hasNumericColumn() bool {
	for column := range t.Width {
		words := slices.DeleteFunc(slices.Clone(t.Late()), func(row Row) bool { return t.IsNumber(row.Cell(column)) })
		if 2*len(words) <= len(t.Late()) {
			return true
		}
	}
	return false
}

// spoiltNumber tells a row such as "about 0.16" or "~0.16" from the header of a single column.
var spoiltNumber = regexp.MustCompile(`^([^\s=:]+ )?[^\pL\s=:]*[.,]\d[^\pL\s=:]*$`)

// ComesAgain reports whether any of the names is a cell of the rows.
func ComesAgain(rows []Row, names ...string) bool {
	return slices.ContainsFunc(rows, func(row Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool { return slices.Contains(names, cell) })
	})
}

// numbersAfterCorner reports a first row that names the columns by numbers, as in ",0,1,2" or "step,1,2,3", or
// that has over two names which the first column repeats.
func (t *Table) numbersAfterCorner() bool {
	corner, names, below := t.Head[0].Cells[0], t.Head[0].Cells[1:], firstCells(t.Head[1:])
	repeated := min(len(names), len(below))
	switch counting := Counts(names, 0) || Counts(names, 1); {
	case len(names) == 0 || t.IsNumber(corner):
		return false
	case repeated > 1 && slices.Equal(names[:repeated], below[:repeated]) && AreLabels(names):
		return true
	case corner == "" || IsNamed(corner, IndexNames):
		return counting || Counts(below, 0) || Counts(below, 1) || !t.IsNumber(below[0])
	default:
		return counting && (len(names) > 2 || Counts(below, 0) || Counts(below, 1))
	}
}

// AreLabels reports distinct whole numbers in plain digits.
func AreLabels(cells []string) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(cells)))
	return len(distinct) == len(cells) && IsDigits(strings.Join(cells, ""))
}

// StartsByCounting reports a table without a header whose first row is 0, 1, 2, …, as pandas names its columns.
func (t *Table) StartsByCounting() bool {
	if t.header() != nil || len(t.Head) < 2 {
		return false
	}
	first := t.Head[0]
	return Counts(first.Cells, 0) && (len(first.Cells) == t.Width || t.lacksCorner(first, t.Head[1:]))
}

func firstCells(rows []Row) (cells []string) {
	for _, row := range rows {
		cells = append(cells, row.Cells[0])
	}
	return cells
}

// header returns the last row set aside that names every column, or nil.
func (t *Table) header() *Row {
	for i, row := range slices.Backward(t.above) {
		if len(row.Cells) == t.Width || i == len(t.above)-1 && t.lacksCorner(row, t.Head) {
			return &t.above[i]
		}
	}
	return nil
}

// lacksCorner reports a header as R's write.table writes it, with no cell above the labels of the rows.
func (t *Table) lacksCorner(header Row, rows []Row) bool {
	if len(header.Cells) != t.Width-1 || len(rows) == 0 || rows[0].Line != header.Line+1 {
		return false
	}
	labels := firstCells(rows)
	return header.quoted && rows[0].quoted || t.Width > 2 && (Counts(labels, 1) || header.Cells[0] == labels[0])
}

// FindIndex takes the first column for an index if the header has no name above it, or an index's, or if the header's
// names are that column's cells. With textIsIndex, it does so too if that column holds no number.
func (t *Table) FindIndex(textIsIndex bool) {
	if t.Width < 2 || len(t.Head) == 0 {
		return
	}
	names := t.Header()
	if textIsIndex && !slices.ContainsFunc(firstCells(t.Head), t.IsNumber) ||
		names != nil && (names[0] == "" || IsNamed(names[0], IndexNames) || t.Width > 2 && names[1] == t.Head[0].Cells[0]) {
		t.IndexColumns = 1
	}
	// pandas adds an index each time that a file is read and written again.
	for t.IndexColumns < len(names)-1 && strings.HasPrefix(names[t.IndexColumns], "Unnamed: 0") {
		t.IndexColumns++
	}
}

// NumbersItsRows reports a table with a header whose first column counts up by one, for too long to be chance.
func (t *Table) NumbersItsRows() bool {
	if t.header() == nil || len(t.Head) < leastHeadRows {
		return false
	}
	first, err := strconv.Atoi(t.Head[0].Cells[0])
	return err == nil && Counts(firstCells(t.Head), first)
}

// Names returns what stands above a column, from the top: a comment, in which numpy.savetxt puts its header, and
// then names and units.
func (t *Table) Names(column int) (names []string) {
	header := t.header()
	if comment := splitLoosely(t.reader.heading, t.reader.csv.Comma); header == nil && len(comment) == t.Width && column < t.Width {
		names = append(names, strings.TrimSpace(comment[column]))
	}
	for _, row := range t.above {
		switch isHeader := header != nil && row.Line == header.Line; {
		case isHeader && len(row.Cells) < t.Width && column > 0:
			names = append(names, row.Cell(column-1))
		case !isHeader && len(row.Cells) > 1 || len(row.Cells) >= t.Width:
			names = append(names, row.Cell(column))
		}
	}
	return names
}

// Header returns the name of each column, or nil if no row names them all.
func (t *Table) Header() []string {
	if h := t.header(); h != nil {
		return append(make([]string, t.Width-len(h.Cells), t.Width), h.Cells...)
	}
	return nil
}

// Notes says what has been skipped, and what was taken for a header or an index. Call it after [Table.Rows].
func (t *Table) Notes() (notes []string) {
	titles := len(t.above)
	if h := t.header(); h != nil {
		notes, titles = append(notes, fmt.Sprintf("line %d, %.40q, was taken for a header", h.Line, strings.Join(h.Cells, ","))), titles-1
	}
	for column := range t.IndexColumns {
		notes = append(notes, fmt.Sprintf("column %d was taken for an index of the rows", column+1))
	}
	if titles > 0 {
		notes = append(notes, "skipped "+english.Plural(titles, "line", "")+" above the table")
	}
	if t.reader.comments > 0 {
		notes = append(notes, "skipped "+english.Plural(t.reader.comments, "comment line", ""))
	}
	return notes
}
