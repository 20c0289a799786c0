package evidence

// Figure is data to be drawn. It plays no part in a verdict.
type Figure struct {
	Name    string   `json:"name"` // lower case and hyphens
	Title   string   `json:"title"`
	Caption string   `json:"caption,omitempty"`
	X       Axis     `json:"x"`
	Y       Axis     `json:"y"`
	Series  []Series `json:"series"`
}

// Axis labels one direction of a figure.
type Axis struct {
	Label string `json:"label"`
	Log   bool   `json:"log,omitempty"`
}

// Style is how a series is drawn.
type Style string

// Predictions are lines, measurements are points, and bounds and decoys are dashed.
const (
	Line   Style = "line"
	Dashed Style = "dashed"
	Points Style = "points"
)

// Series is one named curve. A value that is not finite leaves a gap.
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
