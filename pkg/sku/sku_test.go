package sku

import (
	"strings"
	"testing"
	"unicode"
)

func TestAMasterSKUHasOneSpelling(t *testing.T) {
	for text, want := range map[string]Master{
		" mug-1 ": "MUG-1", "ＭＵＧ－１\u3000": "MUG-1", "\u00a0007": "007", "cafe\u0301": "CAFÉ", "two words": "TWO WORDS",
	} {
		if got, err := ParseMaster(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"", " ", "a\x00", "a\tb", "\xff", strings.Repeat("a", 129), strings.Repeat("㍿", 20)} {
		if got, err := ParseMaster(text); err == nil {
			t.Errorf("%q: got %q, want an error", text, got)
		}
	}
}

// A SKU passes through several services, and must come out as it went in.
func TestTheCanonicalFormIsStable(t *testing.T) {
	for r := range rune(0x20000) {
		if !unicode.IsGraphic(r) {
			continue
		}
		for _, text := range []string{string(r), string(r) + "\u0301"} {
			once, err := ParseMaster(text)
			if twice, _ := ParseMaster(string(once)); err == nil && twice != once {
				t.Errorf("%+q became %+q, then %+q", text, once, twice)
			}
		}
	}
}

func TestAListingKeepsItsSpelling(t *testing.T) {
	if got, err := ParseListing(" Ｍug "); got != "Ｍug" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
