package datafile

import (
	"bytes"
	"regexp"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// How the formats that are read begin.
var (
	marketStart  = regexp.MustCompile(`(?i)^\s*%+ ?matrixmarket`)
	gmlStart     = regexp.MustCompile(`(?m)^\s*graph\s*\[`)
	graphMLStart = regexp.MustCompile(`(?s)^\s*<.*<graphml|^\s*<graphml`)
)

// foreignFormats are common formats that are not read, with a way to convert each.
var foreignFormats = []struct {
	start        *regexp.Regexp
	name, remedy string
}{
	{regexp.MustCompile(`(?s)^PK\x03\x04.{26}\w+\.npy`), "a .npz archive", "write one array with numpy.save, or a sparse matrix with scipy.io.mmwrite"},
	{regexp.MustCompile(`^PK\x03\x04`), "a workbook or a zip archive", "save the sheet as CSV, or unzip it"},
	{regexp.MustCompile(`(?s)^.{1,2}\x11.{1,2}\x1a.\x00`), "an Excel workbook", "save the sheet as CSV"},
	{regexp.MustCompile(`^BZh\d1AY&SY`), "packed by bzip2", "unpack it with bunzip2"},
	{regexp.MustCompile(`^.7zXZ\x00`), "packed by xz", "unpack it with unxz"},
	{regexp.MustCompile(`^\(\x{FFFD}/\x{FFFD}`), "packed by Zstandard", "unpack it with unzstd"},
	{regexp.MustCompile(`(?s)^.{257}ustar`), "a tar archive", "unpack it with tar -xf"},
	{regexp.MustCompile(`^.HDF\r\n`), "HDF5", "read the array with h5py, and write it with numpy.save"},
	{regexp.MustCompile(`^MATLAB \d`), "a MATLAB file", "write the array with writematrix"},
	{regexp.MustCompile(`^PAR1\x15`), "Parquet", "convert it with pandas.read_parquet and to_csv"},
	{regexp.MustCompile(`^ARROW1\x00`), "Arrow or Feather", "convert it with pandas.read_feather and to_csv"},
	{regexp.MustCompile(`^\x{FFFD}[\x02-\x05]`), "a Python pickle", "load it, and write it with numpy.save, to_csv or networkx.write_edgelist"},
	{regexp.MustCompile(`^(RD[XA]\d\n)?X\n\x00`), "R's own format", "load it, and write it with write.csv"},
	{regexp.MustCompile(`(?im)^\*vertices\s+\d`), "Pajek", "convert it with networkx.read_pajek and write_edgelist"},
	{regexp.MustCompile(`<gexf[\s>]`), "GEXF", "convert it with networkx.read_gexf and write_edgelist"},
	{regexp.MustCompile(`(?m)^\s*(strict\s+)?(di)?graph\b[^{},;\n]*\s*\{\s`), "Graphviz's DOT", "convert it with gv2gml"},
	{regexp.MustCompile(`^\s*(\{\s*"|\[\s*[\[{])`), "JSON", "load it, and write it with numpy.save, to_csv or networkx.write_edgelist"},
	{regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|html)`), "XML or a web page", "give the data as CSV, or a graph as GraphML"},
}

// startsLike matches the first bytes against a pattern, in which a byte that is not UTF-8 counts as U+FFFD.
func (s source) startsLike(pattern *regexp.Regexp) bool {
	const enough = 4096
	start := s.start()
	return pattern.Match(start[:min(len(start), enough)])
}

func (s source) isNPY() bool { return bytes.HasPrefix(s.start(), []byte(npy.Magic)) }

// table opens a text table, or names the format that the file has in its place.
func (s source) table() (*table.Table, error) {
	for _, format := range foreignFormats {
		if s.startsLike(format.start) {
			return nil, errs.Input("this is %s, which is not read: %s", format.name, format.remedy)
		}
	}
	return table.Open(s)
}
