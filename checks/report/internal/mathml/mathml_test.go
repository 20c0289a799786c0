package mathml

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func ExampleSet() {
	set, _ := Set(`v^2`, Display)
	fmt.Println(set)
	// Output: <span class="equation"><span><math displaystyle="true"><msup><mi>v</mi><mn>2</mn></msup></math><wbr></span></span>
}

type tree struct {
	XMLName  xml.Name
	Text     string `xml:",chardata"`
	Children []tree `xml:",any"`
}

func parsed(t *testing.T, set string) tree {
	t.Helper()
	var root tree
	if err := xml.Unmarshal([]byte("<span>"+strings.ReplaceAll(set, "<wbr>", "")+"</span>"), &root); err != nil {
		t.Fatalf("%v in %s", err, set)
	}
	return root
}

// String writes a schema such as mfrac as name(child, child), and ends each piece that cannot break with ¦.
func (n tree) String() string {
	var children []string
	for _, child := range n.Children {
		children = append(children, child.String())
	}
	switch name := n.XMLName.Local; name {
	case "math":
		return strings.Join(children, "") + "¦"
	case "span", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mtd":
		return n.Text + strings.Join(children, "")
	default:
		return name[1:] + "(" + strings.Join(children, ", ") + ")"
	}
}

func TestTeXKeepsItsStructure(t *testing.T) {
	for tex, want := range map[string]string{
		`\frac12 - \sqrt{\frac1{12}}`:                       "frac(1, 2)¦−sqrt(frac(1, 12))¦",
		`E_\mu^{(t+1)} \le -x^10`:                           "subsup(E, μ, (t+1))¦≤−sup(x, 10)¦",
		`$\lim_{n\to\infty} \sum^n_i a_{\rm RS}$`:           "under(lim, n→∞)underover(∑, i, n)sub(a, RS)¦",
		`\ln(1 - \rho), \qquad T'(v) ≥ 0.25`:                "ln(1−ρ),¦T′(v)¦≥0.25¦",
		`\left.\mathbb{E} \mathcal Z\right|_{y=0}`:          "sub(𝔼𝒵|, y=0)¦",
		`\sqrt[3]{\mathbb R} \hat x \mathbf{s}`:             "root(ℝ, 3)over(x, ˆ)𝐬¦",
		`\operatorname*{argmin}_E \int_0^v g`:               "under(argmin, E)subsup(∫, 0, v)g¦",
		`\begin{cases}1 & x<0\\0 & \text{<b\_>}\end{cases}`: "{table(tr(1, x<0), tr(0, <b_>))¦",
	} {
		set, err := Set(tex, Display)
		if got := parsed(t, set).String(); err != nil || got != want {
			t.Errorf("%s became %s (%v), want %s", tex, got, err, want)
		}
	}
}

func TestWhatCannotBeSetFaithfullyIsAnError(t *testing.T) {
	for _, formula := range []string{
		"delta_spinodal <= 1.25 * delta_rs", "v^(1/2) < 1", "mmse(1) < v", `h = \unknown`, `\frac{1}`, `{a`, `a}`, `\left( a`, `a \right)`,
		`a & b`, `\begin{cases} a \end{matrix}`, `\begin{tikzpicture}\end{tikzpicture}`, `x^`, `\`, strings.Repeat("{", 1e6),
	} {
		if set, err := Set(formula, Display); err == nil {
			t.Errorf("%.40s became %s", formula, set)
		}
	}
}

func FuzzAFormulaGivesOnlyOurOwnMarkup(f *testing.F) {
	for _, tex := range []string{`\text{"><script>} <img src=x> \left< \& \right>`, `\operatorname{<a>}_"`, `\!^2 \frac\!\! '_a_b`} {
		f.Add(tex)
	}
	ours := regexp.MustCompile(`</?(?:span|wbr|m[a-z]+)(?: [a-z]+="[a-z\d.]+")*>`)
	f.Fuzz(func(t *testing.T, tex string) {
		if set, _ := Set(tex, Display); strings.ContainsAny(ours.ReplaceAllString(set, ""), `<>"`) {
			t.Errorf("%q became %s", tex, set)
		}
	})
}
