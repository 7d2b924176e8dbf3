package sku

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// lookalikes are upper case, since a master SKU is: an l that was typed for a 1 arrives as L.
	lookalikes   = strings.NewReplacer("O", "0", "I", "1", "L", "1")
	leadingZeros = regexp.MustCompile(`(^|[^\d.])0+(\d)`)
	// variantEnd is a closing number, or a closing size that stands apart.
	variantEnd = regexp.MustCompile(`(\d+|[^\p{L}\d](\d?X*[SL]|M))$`)
)

// minWord keeps sizes and battery types, such as XL and AA, from counting as words.
const minWord = 3

// looks are the forms in which two SKUs are equal if they differ only in punctuation, and in
// either leading zeros or characters that look alike.
func looks(m Master) [2]string {
	return [2]string{lookalikes.Replace(unpunctuated(string(m))), "zeros:" + unpunctuated(leadingZeros.ReplaceAllString(string(m), "$1$2"))}
}

// unpunctuated keeps a mark between two digits, since 1.5M is not 15M.
func unpunctuated(text string) string {
	var kept strings.Builder
	var last rune
	parted := false
	for _, r := range text {
		if unicode.In(r, unicode.Pd, unicode.Z, unicode.Cf) || strings.ContainsRune(`_.,:/\'·`, r) {
			parted = true
			continue
		}
		if parted && unicode.IsDigit(last) && unicode.IsDigit(r) {
			kept.WriteByte('-')
		}
		kept.WriteRune(r)
		last, parted = r, false
	}
	return kept.String()
}

// swaps are m with a letter and its neighbour changed round. Two digits make another number.
func swaps(m Master) (swapped []Master) {
	runes := []rune(m)
	for i := 1; i < len(runes); i++ {
		if unicode.IsUpper(runes[i-1]) || unicode.IsUpper(runes[i]) {
			other := slices.Clone(runes)
			other[i-1], other[i] = other[i], other[i-1]
			swapped = append(swapped, Master(other))
		}
	}
	return swapped
}

// shortenings are m without one letter that is doubled, or is in the middle of a word. A letter at
// either end makes another word, as in XLARGE and CAPE, and an X another size.
func shortenings(m Master) (shorter []Master) {
	runes := []rune(m)
	for start := 0; start < len(runes); start++ {
		end := start
		for end < len(runes) && unicode.IsUpper(runes[end]) {
			end++
		}
		for i := start + 1; i < end-1 && end-start > minWord; i++ {
			if runes[i] != 'X' && runes[i] != runes[i-1] {
				shorter = append(shorter, Master(slices.Concat(runes[:i], runes[i+1:])))
			}
		}
		start = end
	}
	return shorter
}

// family is what MUG-1 shares with MUG-2, and TEE-L with TEE-XL.
func family(m Master) string {
	return strings.TrimRight(variantEnd.ReplaceAllString(string(m), ""), "-_ ")
}
