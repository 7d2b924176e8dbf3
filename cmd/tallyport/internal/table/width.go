package table

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Width is how many places text takes on a terminal, where a Chinese character takes two.
func Width(text string) (places int) {
	for _, r := range text {
		places += runeWidth(r)
	}
	return places
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	kind := width.LookupRune(r).Kind()
	switch {
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	default:
		return 1
	}
}
