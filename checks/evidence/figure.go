package evidence

// Figure is data to be drawn. It plays no part in a verdict.
type Figure struct {
	Name    string   `json:"name"` // lower case and hyphens
	Title   string   `json:"title"`
	Caption string   `json:"caption,omitempty"`
	X       Axis     `json:"x"`
	Y       Axis     `json:"y"`
	Series  []Series `json:"series"`
	Marks   []Mark   `json:"marks,omitempty"`
	Regions []Region `json:"regions,omitempty"`
}

// Axis labels one direction of a figure.
type Axis struct {
	Label string `json:"label"`
	Log   bool   `json:"log,omitempty"`
	// Reach lists values that the axis holds besides those of the series.
	Reach Numbers `json:"reach,omitempty"`
}

// Style is how a series is drawn.
type Style string

// Predictions are lines and measurements are points. Bounds, decoys and metastable branches are dashed.
const (
	Line   Style = "line"
	Dashed Style = "dashed"
	Points Style = "points"
	// Failing rings the points that contradict a claim. The report adds such a series itself.
	Failing Style = "failing"
)

// Series is one named curve. A value that is not finite leaves a gap, and two successive points of a line with one X
// are a jump.
//
// Where the points of a series are measured values of its case's comparisons, the report draws their tolerance about
// the prediction and rings the points that fail.
type Series struct {
	Name  string `json:"name"`
	Style Style  `json:"style"`
	// Series with the same non-empty Group belong together, as a prediction and its measurement do.
	Group string  `json:"group,omitempty"`
	X     Numbers `json:"x"`
	Y     Numbers `json:"y"`
	Error Numbers `json:"error,omitempty"` // one standard error of Y
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// Mark names one value of X, such as a threshold. It is drawn as an upright line, if the series reach that far.
type Mark struct {
	Name string `json:"name"`
	X    Number `json:"x"`
}

// Region is a shaded area, such as a phase or a tolerance: all Y from Low to High, along X. An infinite bound is the
// edge of the figure, and NaN leaves a gap. Later regions cover earlier ones.
type Region struct {
	Name string `json:"name"`
	Tint Tint   `json:"tint,omitempty"`
	// Band marks a tolerance or an uncertainty, which is drawn translucent in the colour of the series of its Group.
	Band  bool    `json:"band,omitempty"`
	Group string  `json:"group,omitempty"`
	X     Numbers `json:"x"`
	Low   Numbers `json:"low"`
	High  Numbers `json:"high"`
}

// Tint is the shade of a region.
type Tint string

// The tints. A region without one is white.
const (
	Light  Tint = "light"
	Medium Tint = "medium"
	Dark   Tint = "dark"
)

// Add extends the region to x.
func (r *Region) Add(x, low, high float64) {
	r.X, r.Low, r.High = append(r.X, x), append(r.Low, low), append(r.High, high)
}
