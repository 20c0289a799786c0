package kernel

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// readsAsStrconv checks that both forms of the kernel take a field or both leave it, and that they read what strconv does.
func readsAsStrconv(t *testing.T, field string) (taken bool) {
	t.Helper()
	want, err := strconv.ParseFloat(field, 64)
	// What lies past the end of a text must not count.
	twin, end := Decimal([]byte(field + strings.Repeat("1e", DecimalSlack))[:len(field)], '.')
	taken = end == len(field)
	for k, separator := range []string{",", "\r\n"} {
		values, rest := Decimals(nil, []byte(strings.Repeat(" ", 35*k)+field+separator+strings.Repeat("x", decimalReach)), '.', separator)
		if taken != (len(values) == 1) || taken != (len(rest) == decimalReach) {
			t.Fatalf("%q is read as %v, and by the twin as %v up to byte %d", field, values, twin, end)
		}
		for _, got := range values {
			if err != nil || max(math.Abs(got-want), math.Abs(twin-want)) > 1e-15*math.Abs(want) || math.Signbit(got) != math.Signbit(want) {
				t.Fatalf("%q is read as %v, by the twin as %v, and is %v (%v)", field, got, twin, want, err)
			}
		}
	}
	return taken
}

func TestDecimalsReadEveryUsualFormAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		field := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(75)-60), "efgE"[rng.IntN(4)], rng.IntN(32)-1, 64)
		if rng.IntN(2) == 0 { // as SciPy writes it
			field = strings.NewReplacer("+0", "", "+", "", "E-0", "E-").Replace(field)
		}
		if !readsAsStrconv(t, field) {
			t.Fatalf("%q is left unread", field)
		}
	}
}

func TestDecimalsLeaveWhatIsNoNumber(t *testing.T) {
	const letters = "0019.-+eE_x/:"
	rng := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		field := make([]byte, rng.IntN(8))
		for i := range field {
			field[i] = letters[rng.IntN(len(letters))]
		}
		readsAsStrconv(t, string(field))
	}
}
