package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// remark gathers what the cases say under one title.
type remark struct {
	Title   string
	Texts   excerpt[string]
	Section *section
}

func gatherRemarks(sections []section, most detail) []remark {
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
			remarks = append(remarks, remark{title, excerptOf(distinct(texts[title]), min(most.rows, 4)), &sections[i]})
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
func coverage(sections []section) []coveredResult {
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
		if len(named) == 0 {
			named = []coveredResult{{Name: cmp.Or(sections[i].Source, "No source given"), kind: len(kinds)}}
		}
		for _, result := range named {
			at := slices.IndexFunc(results, func(r coveredResult) bool { return r.Name == result.Name })
			if at < 0 {
				at, results = len(results), append(results, result)
			}
			results[at].Sections = slices.Compact(append(results[at].Sections, &sections[i]))
		}
	}
	slices.SortStableFunc(results, func(a, b coveredResult) int { return cmp.Or(a.kind-b.kind, a.number-b.number) })
	return results
}

// certificate is what was proved of one prior.
type certificate struct {
	Prior, Conclusion string
	Enclosures        [][2]string // name and interval
	Section           *section
}

// citation matches the note in which threshold-order cites a certificate.
var citation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Certificate, from interval arithmetic: (.*)\. (Δ_AMP: .*)\.$`)
})

// gatherCertificates collects the notes in which a case cites a certificate, once for each prior.
func gatherCertificates(sections []section) []certificate {
	enclosure := regexp.MustCompile(`(\S+): (\[.*?\]|none)`)
	var certificates []certificate
	cited := map[string]bool{}
	for i := range sections {
		for _, c := range sections[i].Cases {
			for _, text := range c.Notes {
				match := citation().FindStringSubmatch(text)
				if match == nil || cited[c.Prior] {
					continue
				}
				proved := certificate{Prior: c.Prior, Conclusion: match[1], Section: &sections[i]}
				for _, part := range enclosure.FindAllStringSubmatch(match[2], -1) {
					proved.Enclosures = append(proved.Enclosures, [2]string(part[1:]))
				}
				certificates, cited[c.Prior] = append(certificates, proved), true
			}
		}
	}
	return certificates
}
