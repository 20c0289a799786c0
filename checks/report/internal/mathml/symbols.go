package mathml

import "strings"

type symbol struct {
	text  string
	class class
}

// symbols holds each symbol by its command, and by itself where it is one character.
var symbols = func() map[string]symbol {
	all := map[string]symbol{}
	for class, pairs := range map[class]string{
		ordinary: `\alpha α \beta β \gamma γ \delta δ \epsilon ϵ \varepsilon ε \zeta ζ \eta η \theta θ \vartheta ϑ \iota ι \kappa κ
			\lambda λ \mu μ \nu ν \xi ξ \pi π \rho ρ \varrho ϱ \sigma σ \tau τ \upsilon υ \phi ϕ \varphi φ \chi χ \psi ψ \omega ω
			\Gamma Γ \Delta Δ \Theta Θ \Lambda Λ \Xi Ξ \Pi Π \Sigma Σ \Upsilon Υ \Phi Φ \Psi Ψ \Omega Ω
			\infty ∞ \partial ∂ \nabla ∇ \ell ℓ \emptyset ∅ \forall ∀ \exists ∃ \neg ¬ \top ⊤ \intercal ⊤ \dagger † \prime ′
			\dots … \ldots … \cdots ⋯ \vert | \| ‖ \Vert ‖ \% % \# # \& & \_ _ \$ $ ~ ` + "\u00a0",
		relation: `= = < < > > : : \lt < \gt > \le ≤ \leq ≤ \leqslant ≤ \ge ≥ \geq ≥ \geqslant ≥ \ne ≠ \neq ≠ \ll ≪ \gg ≫ \lesssim ≲ \gtrsim ≳
			\sim ∼ \simeq ≃ \approx ≈ \asymp ≍ \equiv ≡ \cong ≅ \propto ∝ \coloneqq ≔ \preceq ⪯ \succeq ⪰ \perp ⊥ \mid ∣
			\in ∈ \notin ∉ \subset ⊂ \subseteq ⊆ \supset ⊃ \supseteq ⊇
			\to → \rightarrow → \longrightarrow ⟶ \leftarrow ← \gets ← \mapsto ↦ \uparrow ↑ \downarrow ↓ \nearrow ↗ \searrow ↘
			\Rightarrow ⇒ \Leftarrow ⇐ \Leftrightarrow ⇔ \implies ⟹ \Longrightarrow ⟹ \iff ⟺ \Longleftrightarrow ⟺`,
		sum:         `+ + - − \pm ± \mp ∓`,
		product:     `* ∗ \ast ∗ \star ⋆ \cdot ⋅ \times × \div ÷ \circ ∘ \otimes ⊗ \oplus ⊕ \odot ⊙ \cup ∪ \cap ∩ \setminus ∖ \wedge ∧ \land ∧ \vee ∨ \lor ∨`,
		opening:     `( ( [ [ \{ { \lbrace { \langle ⟨ \lfloor ⌊ \lceil ⌈ \lvert | \lVert ‖`,
		closing:     `) ) ] ] \} } \rbrace } \rangle ⟩ \rfloor ⌋ \rceil ⌉ \rvert | \rVert ‖`,
		punctuation: `, , ; ;`,
		function:    `\int ∫ \iint ∬ \oint ∮`,
		limit:       `\sum ∑ \prod ∏ \bigcup ⋃ \bigcap ⋂`,
	} {
		fields := strings.FieldsFunc(pairs, func(r rune) bool { return strings.ContainsRune(" \t\n", r) })
		for i := 0; i < len(fields); i += 2 {
			command, text := fields[i], fields[i+1]
			all[command] = symbol{text, class}
			if text[0] >= 0x80 && text != "‖" {
				all[text] = all[command]
			}
		}
	}
	all["|"] = all[`\vert`]
	for class, names := range map[class]string{
		function: "ln log exp sin cos tan sinh cosh tanh arcsin arccos arctan arg det dim Pr",
		limit:    "lim liminf limsup min max inf sup argmin argmax",
	} {
		for name := range strings.FieldsSeq(names) {
			all[`\`+name] = symbol{name, class}
		}
	}
	return all
}()

var uprightFonts = []string{`\mathrm`, `\mathsf`, `\mathtt`}

// alphabet is where Unicode keeps a font's A, a and 0. Some letters were encoded earlier, and stand elsewhere:
// strays holds each after its plain form.
type alphabet struct {
	upper, lower, digits rune
	strays               string
}

var alphabets = map[string]alphabet{
	`\mathbf`:     {'𝐀', '𝐚', '𝟎', ""},
	`\boldsymbol`: {'𝑨', '𝒂', '𝟎', ""},
	`\mathit`:     {'𝐴', '𝑎', '0', "hℎ"},
	`\mathbb`:     {'𝔸', '𝕒', '𝟘', "CℂHℍNℕPℙQℚRℝZℤ"},
	`\mathcal`:    {'𝒜', '𝒶', '0', "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"},
}

func inFont(font, text string) string {
	a, known := alphabets[font]
	if !known {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch _, stray, found := strings.Cut(a.strays, string(r)); {
		case found && r < 0x80:
			return []rune(stray)[0]
		case 'A' <= r && r <= 'Z':
			return a.upper + r - 'A'
		case 'a' <= r && r <= 'z':
			return a.lower + r - 'a'
		case '0' <= r && r <= '9':
			return a.digits + r - '0'
		}
		return r
	}, text)
}
