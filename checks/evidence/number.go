package evidence

import (
	"encoding/json"
	"math"
)

// Number is a float64 whose JSON form has room for what JSON lacks: "Infinity", "-Infinity", and null for NaN.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	switch x := float64(n); {
	case math.IsNaN(x):
		return []byte("null"), nil
	case math.IsInf(x, 1):
		return []byte(`"Infinity"`), nil
	case math.IsInf(x, -1):
		return []byte(`"-Infinity"`), nil
	default:
		return json.Marshal(x)
	}
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "null":
		*n = Number(math.NaN())
	case `"Infinity"`:
		*n = Number(math.Inf(1))
	case `"-Infinity"`:
		*n = Number(math.Inf(-1))
	default:
		return json.Unmarshal(text, (*float64)(n))
	}
	return nil
}

// Numbers is a []float64 that is stored as a list of [Number].
type Numbers []float64

// MarshalJSON implements [json.Marshaler].
func (ns Numbers) MarshalJSON() ([]byte, error) { return json.Marshal(convert[Number](ns)) }

// UnmarshalJSON implements [json.Unmarshaler].
func (ns *Numbers) UnmarshalJSON(text []byte) error {
	var list []Number
	err := json.Unmarshal(text, &list)
	*ns = convert[float64](list)
	return err
}

func convert[To, From ~float64](from []From) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = To(x)
	}
	return to
}
