package catalog

import (
	"regexp"
	"slices"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
)

func FuzzAPatternMatchesOnlyAWholeListing(f *testing.F) {
	f.Add(`(?P<sku>.+)\*(?P<quantity>\d+)`, "MUG-1*3")
	f.Add(`(?P<sku>a)|b`, "ab")
	f.Add(`(?P<sku>a))|((b)`, "ab")
	f.Add(`(?P<sku>a)\Q`, "a")
	f.Add(`(?P<sku>\w+)-(?P<quantity>.*)`, "A-99999999999999999999")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		listing, listingErr := sku.ParseListing(text)
		reader, err := RuleSet{Rules: []Rule{{Kind: Pattern, Text: pattern}}}.Reader()
		if err != nil || listingErr != nil {
			return
		}
		alone := regexp.MustCompile("(?i)" + pattern)
		alone.Longest()
		for _, item := range reader.Candidates(listing) {
			master, err := sku.ParseMaster(string(item.SKU))
			if err != nil || master != item.SKU || item.Quantity < 1 || item.Quantity > sku.MaxQuantity || alone.FindString(string(listing)) != string(listing) {
				t.Fatalf("%q reads %q as %+v", pattern, listing, item)
			}
		}
	})
}

func FuzzAPrefixAndASuffixAreTakenAsTheyAreWritten(f *testing.F) {
	f.Add("AMZ-", "mug-1", "-FBA")
	f.Add("(.*", "杯", `\E$`)
	f.Fuzz(func(t *testing.T, prefix, code, suffix string) {
		listing, listingErr := sku.ParseListing(prefix + code + suffix)
		master, masterErr := sku.ParseMaster(code)
		reader, err := RuleSet{Rules: []Rule{{Kind: StripPrefix, Text: prefix}, {Kind: StripSuffix, Text: suffix}}}.Reader()
		if err != nil || listingErr != nil || masterErr != nil || string(listing) != prefix+code+suffix {
			return
		}
		if got := reader.Candidates(listing); !slices.Contains(got, sku.Item{SKU: master, Quantity: 1}) {
			t.Fatalf("%q without %q and %q is %v", listing, prefix, suffix, got)
		}
	})
}
