package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// remark gathers what the cases say under one title.
type remark struct {
	Title   string
	Texts   excerpt[string]
	Section *section
}

func gatherRemarks(sections []*section, most detail) []remark {
	var remarks []remark
	for i := range sections {
		var titles []string
		texts := map[string][]string{}
		for _, c := range sections[i].Cases {
			for _, each := range c.Remarks {
				titles, texts[each.Title] = append(titles, each.Title), append(texts[each.Title], each.Text)
			}
		}
		for _, title := range distinct(titles) {
			remarks = append(remarks, remark{title, excerptOf(distinct(texts[title]), min(most.rows, 4)), sections[i]})
		}
	}
	return remarks
}

// coveredResult is a place in the paper, and the claims that test it.
type coveredResult struct {
	Name     string
	Sections []*section

	kind, number int
}

// coverage reads the places in the paper off the claims' sources. A source that names none stands as it is.
func coverage(sections []*section) []coveredResult {
	kinds := []string{"Theorem", "Corollary", "Lemma", "Proposition", "Definition", "Assumption", "Equation", "Section", "Appendix"}
	place := regexp.MustCompile(`(?i)\b(?:before |after )?(` + strings.Join(kinds, "|") + `) (A?\d+(?:\.\d+)*|[A-Z]\b)|\((\d+)\)`)
	var results []coveredResult
	for i := range sections {
		var named []coveredResult
		for _, match := range place.FindAllStringSubmatch(sections[i].Source, -1) {
			if strings.HasPrefix(match[0], "before") || strings.HasPrefix(match[0], "after") {
				continue // a landmark, and not what is tested
			}
			kind := slices.IndexFunc(kinds, func(k string) bool { return strings.EqualFold(k, cmp.Or(match[1], "Equation")) })
			number, _ := strconv.Atoi(match[2] + match[3])
			named = append(named, coveredResult{Name: kinds[kind] + " " + cmp.Or(match[2], match[0]), kind: kind, number: number})
		}
		if len(named) == 0 && sections[i].Source != "" {
			named = []coveredResult{{Name: sections[i].Source, kind: len(kinds)}}
		}
		for _, result := range named {
			at := slices.IndexFunc(results, func(r coveredResult) bool { return r.Name == result.Name })
			if at < 0 {
				at, results = len(results), append(results, result)
			}
			results[at].Sections = slices.Compact(append(results[at].Sections, sections[i]))
		}
	}
	slices.SortStableFunc(results, func(a, b coveredResult) int { return cmp.Or(a.kind-b.kind, a.number-b.number) })
	return results
}

// proof is what certificates prove of one prior.
type proof struct {
	Subject    string
	Statements []string
	Section    *section
}

// citesCertificate knows the note in which evidence without the key "proved" holds a proof.
func citesCertificate(note string) bool {
	return strings.HasPrefix(note, "Certificate, from interval arithmetic: ")
}

// gatherProofs gives each statement once.
func gatherProofs(sections []*section) []proof {
	var proofs []proof
	stated := map[[2]string]bool{}
	for _, s := range sections {
		for _, c := range s.Cases {
			p := proof{Subject: evidence.Setting{Prior: c.Prior, Model: c.Model, ColumnPrior: c.ColumnPrior}.String(), Section: s}
			for i, text := range slices.Concat(c.Proved, c.Notes) {
				if key := [2]string{p.Subject, text}; !stated[key] && (i < len(c.Proved) || citesCertificate(text)) {
					p.Statements, stated[key] = append(p.Statements, text), true
				}
			}
			if len(p.Statements) > 0 {
				proofs = append(proofs, p)
			}
		}
	}
	return proofs
}
