package sku

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func FuzzASKUComesOutAsItWentIn(f *testing.F) {
	for _, text := range []string{" mug-1 ", "ＭＵＧ－１\u3000", "cafe\u0301", "ǆ\u0345\u0301", "\u00a8A", "ß", "ᾳ\u0308"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if master, err := ParseMaster(text); err == nil {
			for _, spelling := range []string{string(master), " " + text + " "} {
				if again, err := ParseMaster(spelling); again != master || err != nil {
					t.Fatalf("%+q is %+q, but %+q is %+q: %v", text, master, spelling, again, err)
				}
			}
			if !norm.NFKC.IsNormalString(string(master)) {
				t.Fatalf("%+q is %+q, which is not NFKC", text, master)
			}
		}
		if listing, err := ParseListing(text); err == nil {
			if again, err := ParseListing(string(listing)); again != listing || err != nil || !strings.Contains(text, string(listing)) {
				t.Fatalf("%+q is %+q, and then %+q: %v", text, listing, again, err)
			}
			if folded := listing.Folded(); Listing(strings.ToUpper(text)).Folded() != Listing(text).Folded() || Listing(folded).Folded() != folded {
				t.Fatalf("the case of %+q counts", listing)
			}
		}
	})
}

func FuzzAGTINCatchesAnyOneWrongCharacter(f *testing.F) {
	for _, text := range []string{"96385074", "036000291452", "4006381333931", "04006381333931"} {
		f.Add(text, uint8(3), byte('7'))
	}
	f.Fuzz(func(t *testing.T, text string, at uint8, wrong byte) {
		if gtin, err := ParseGTIN(text); err != nil || gtin == "" {
			return
		}
		typo := []byte(text)
		typo[int(at)%len(typo)] = wrong
		if _, err := ParseGTIN(string(typo)); err == nil && string(typo) != text {
			t.Fatalf("both %q and %q pass", text, typo)
		}
	})
}
