package table

import (
	"regexp"
	"strings"
)

// maxLabelBytes has room for a SKU and a word.
const maxLabelBytes = 200

// The words that mark a total, as plain spells them.
const (
	chineseTotal = `(?:本页|本页的|全部|总|数量|库存|金额)?(?:合 *计|总 *计|小 *计|汇 *总|共 *计|累 *计|集计|总和)(?:数量|金额|数)?|总数量?|总库存|总件数`
	englishTotal = `(?:grand|sub|page)[ -]?totals?|totals? (?:quantity|qty|units|pcs|amount)`
	// shortTotal is also found in codes and names.
	shortTotal = `totals?|sum`
)

var (
	// wholeLabel is a label on its own, perhaps in two languages.
	wholeLabel = regexp.MustCompile(`^(?:(?:` + chineseTotal + `|计|` + englishTotal + `|` + shortTotal + `)[ /():]*)+$`)
	shortLabel = regexp.MustCompile(`^(?:` + shortTotal + `)$`)
	// The other labels name what they add up.
	sureLabels = []*regexp.Regexp{
		regexp.MustCompile(`^(.+?)[ (]+(?:` + chineseTotal + `|计|` + englishTotal + `)[ ):]*$`),
		regexp.MustCompile(`^(?:` + chineseTotal + `|` + englishTotal + `)[ (:]+(.+?)\)?$`),
	}
	// countLabel gives a number, as in 共2箱. A remark on an ordinary row may do that too.
	countLabel     = regexp.MustCompile(`^(?:` + chineseTotal + `|共|totals? ?:)[ (:]*(\d.*)$`)
	possibleLabels = []*regexp.Regexp{
		regexp.MustCompile(`^(.+?)(?: -)? (?:` + shortTotal + `):?$`),
		regexp.MustCompile(`^(?:` + shortTotal + `)[ (:]+(?:for |of |- )?(.+?)\)?$`),
		regexp.MustCompile(`^(.+?)[-_]?(?:` + chineseTotal + `):?$`),
	}
)

// A label is text that a total's row could have.
type label struct {
	// subject is what it adds up, as in "CUP Total".
	subject string
	// sure is false if a code or a product's name could be spelled so too.
	sure bool
	// counts marks a subject that is a number.
	counts bool
}

func parseLabel(text string) (label, bool) {
	if !mayBeLabel(text) {
		return label{}, false
	}
	text = strings.Trim(oneLine(plain(text)), "*【】[] ")
	if wholeLabel.MatchString(text) {
		return label{sure: !shortLabel.MatchString(text)}, true
	}
	if parts := countLabel.FindStringSubmatch(text); parts != nil {
		return label{subject: parts[1], sure: true, counts: true}, true
	}
	for _, form := range sureLabels {
		if parts := form.FindStringSubmatch(text); parts != nil {
			return label{subject: parts[1], sure: true}, true
		}
	}
	for _, form := range possibleLabels {
		if parts := form.FindStringSubmatch(text); parts != nil {
			return label{subject: parts[1]}, true
		}
	}
	return label{}, false
}

// mayBeLabel spares nearly every cell the patterns. A cell that is marked as text is no label.
func mayBeLabel(text string) bool {
	if len(text) > maxLabelBytes || strings.HasPrefix(unmark(text), "'") {
		return false
	}
	lower := strings.ToLower(text)
	return strings.Contains(lower, "total") || strings.Contains(lower, "sum") || strings.ContainsAny(lower, "计計总總総共ｔ")
}

func isLabel(text string) bool {
	_, is := parseLabel(text)
	return is
}
