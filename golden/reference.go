package golden

import (
	_ "embed" // reference.json
	"encoding/json"
)

//go:embed reference.json
var referenceJSON []byte

// Reference holds answers that were computed outside this project. Numbers are decimal text, and an
// absent threshold is empty. Channel, Thresholds and Solve come from FLINT at 256 bits and have 32
// digits. So do ModelThresholds, ModelSolve and Correction, with 25. GaussianPart and Coupled come from
// float64 code and have about 10.
type Reference struct {
	Channel []struct {
		Prior, SNR, MMSE, Overlap, Information string
	}
	Thresholds      []ReferenceThresholds
	ModelThresholds []ReferenceThresholds `json:"model_thresholds"`
	GaussianPart    []ReferenceThresholds `json:"gaussian_part"`
	Solve           []ReferenceSolution
	ModelSolve      []ReferenceSolution `json:"model_solve"`
	Correction      []ReferenceSolution
	Coupled         []struct {
		Prior        string
		W, L         int
		DeltaCoupled string `json:"delta_coupled"`
	}
}

// ReferenceThresholds is one prior's row of a Reference.
type ReferenceThresholds struct {
	Subject
	AMP           string `json:"delta_amp"`
	RS            string `json:"delta_rs"`
	Spinodal      string `json:"delta_spinodal"`
	Spectral      string `json:"delta_spectral"`
	TurningPoints int    `json:"turning_points"`
}

// ReferenceSolution is a row of a Reference at one Δ. It leaves empty what was not computed.
type ReferenceSolution struct {
	Subject
	Delta             string
	StationaryPoints  []string `json:"stationary_points"`
	MutualInformation string   `json:"mutual_information"`
	VectorMMSE        string   `json:"vector_mmse"`
	MatrixMMSE        string   `json:"matrix_mmse"`
	AMPMSE            string   `json:"amp_mse"`
	Correction        string   `json:"information_correction"`
}

// LoadReference returns the independent answers.
func LoadReference() (Reference, error) {
	var reference Reference
	err := json.Unmarshal(referenceJSON, &reference)
	return reference, err
}
