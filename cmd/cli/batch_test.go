package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/cmd/internal/build"
)

func TestABatchAnswersEachLineBeforeTheNextAndSurvivesBadOnes(t *testing.T) {
	in, ask := io.Pipe()
	answers, out := io.Pipe()
	ended := make(chan exitStatus)
	go func() {
		ended <- (&session{ctx: t.Context(), suite: paper.Suite(), in: in, out: out, log: io.Discard}).run([]string{"batch"})
	}()
	alone := func(line string) string {
		printed, _, _ := spikecheck(t, line+" --json")
		return printed
	}
	reader := bufio.NewReader(answers)
	for _, c := range [][2]string{
		{`["solve", "--prior", "bernoulli:0.02", "--model", "tensor:3", "--delta", 0.001]`, alone("solve --prior bernoulli:0.02 --model tensor:3 --delta 0.001")},
		{`["solve", "--prior", "bernoulli:0.02", "--lambda", 800]`, alone("solve --prior bernoulli:0.02 --lambda 800")},
		{`["solve", "--delta", 1]`, `missing flags: --prior`},
		{`solve`, `"status":2`}, {``, `not a JSON array`}, {`[]`, `not a JSON array`}, {`["batch"]`, `no answer`}, {`["solve", "--help"]`, `no answer`},
		{`["thresholds", "--prior", "` + strings.Repeat("0", maxLineBytes) + `"]`, `passes its limit`},
		{`["verify", "--conjecture", "v > 1", "--prior", "gaussian", "--assume", "a3"]`, `"verdict":"holds"`},
		{`["verify", "--conjecture", "v > 2", "--prior", "gaussian"]`, `"verdict":"violated"`},
		{`["thresholds", "--prior", "gaussian", "--json"]`, alone("thresholds --prior gaussian")},
	} {
		fmt.Fprintln(ask, c[0])
		if answer, err := reader.ReadString('\n'); err != nil || !strings.Contains(answer, c[1]) {
			t.Errorf("%.80s: %v, %.300s; want %s", c[0], err, answer, c[1])
		}
	}
	if err := ask.Close(); err != nil || <-ended != exitDone {
		t.Errorf("it did not end well: %v", err)
	}
}

func TestASessionAnalysesAPriorOnce(t *testing.T) {
	s := &session{ctx: t.Context()}
	first, err := modelFlags{}.analyse(s, "bernoulli:0.02")
	other, _ := modelFlags{Model: "tensor:3"}.analyse(s, "bernoulli:0.02")
	if again, _ := (modelFlags{}).analyse(s, "bernoulli:0.02"); err != nil || again != first || other == first {
		t.Errorf("%p, then %p, and %p in another model: %v", first, again, other, err)
	}
}

func TestThePythonOfTheManualRuns(t *testing.T) {
	python, err := exec.LookPath("python3")
	if testing.Short() || err != nil && os.Getenv("CI") == "" {
		t.Skip("it builds the binary, and needs python3")
	}
	manual, _ := os.ReadFile("../../docs/conjectures.md")
	_, code, _ := strings.Cut(string(manual), "```python\n")
	code, _, _ = strings.Cut(code, "```")
	binary, err := build.Binary(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, "-c", code+"\ntry: spikecheck('solve', prior='gaussian')\nexcept ValueError as e: print(e)")
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out, err := command.CombinedOutput(); err != nil || !strings.HasPrefix(string(out), "hard\nthe noise level is missing") {
		t.Errorf("%v: %s", err, out)
	}
}

func BenchmarkBatch(b *testing.B) {
	var lines strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&lines, "[\"solve\", \"--prior\", \"bernoulli:%g\", \"--delta\", %g]\n", 0.003*float64(1+i%100), 1e-5*float64(100+i))
	}
	for b.Loop() {
		s := &session{ctx: b.Context(), suite: paper.Suite(), in: strings.NewReader(lines.String()), out: io.Discard}
		if status := s.run([]string{"batch"}); status != exitDone {
			b.Fatal(status)
		}
	}
}
