package catalogue

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

func item(id string) listing.IDs { return listing.IDs{InventoryItem: id} }

// has is the listing A with some ids.
func has(ids ...string) *listing.Listing {
	l := &listing.Listing{SKU: "A"}
	for i, id := range ids {
		if i == 0 {
			l.IDs = item(id)
		} else {
			l.MoreIDs = append(l.MoreIDs, item(id))
		}
	}
	return l
}

func with(l *listing.Listing, changes ...func(*listing.Listing)) *listing.Listing {
	for _, change := range changes {
		change(l)
	}
	return l
}

func refused(l *listing.Listing)  { l.Unwritable = true }
func readOnce(l *listing.Listing) { l.Figures = []listing.Figure{{Lost: true}} }
func gone(l *listing.Listing)     { l.Gone = true }
func deleted(l *listing.Listing)  { l.Deleted = true }
func marked(l *listing.Listing)   { l.PlatformFulfilled = true }

// decide reads offers such as "1:A,missing", and describes the verdict.
func decide(r Review, offers string) string {
	r.ByAddress = map[string]Seen{}
	for text := range strings.FieldsSeq(offers) {
		id, rest, _ := strings.Cut(text, ":")
		name, flags, _ := strings.Cut(rest, ",")
		o := Seen{Missing: flags == "missing", WasFulfilled: flags == "theirs" || flags == "back"}
		o.Offer = Offer{SKU: sku.Listing(name), IDs: item(id), Title: "T" + id, Unnamed: flags == "unnamed", PlatformFulfilled: flags == "theirs"}
		r.ByAddress[id] = o
		if name == "A" {
			r.Offers = append(r.Offers, o)
		}
	}
	v := r.Decide()
	var said []string
	if v.Items != nil {
		ids := []string{v.Items.InventoryItem}
		for _, more := range v.Items.More {
			ids = append(ids, more.InventoryItem)
		}
		said = append(said, "ids="+strings.Join(ids, "+"))
	}
	if v.Fulfilled != nil {
		said = append(said, fmt.Sprint("fulfilled=", *v.Fulfilled))
	}
	if v.Details.Title != "" {
		said = append(said, v.Details.Title)
	}
	if v.Import != (len(said) > 0) {
		said = append(said, fmt.Sprint("import=", v.Import))
	}
	for _, heir := range v.Heirs {
		said = append(said, "heir="+string(heir))
	}
	if v.Gone {
		said = append(said, "gone")
	}
	return strings.Join(said, " ")
}

func TestAListingGetsTheIDsOfItsOffers(t *testing.T) {
	for name, c := range map[string]struct {
		listing      *listing.Listing
		offers, want string
	}{
		"new":                            {nil, "1:A", "ids=1 T1"},
		"new, on two items":              {nil, "1:A 2:A", "ids=1+2 T1"},
		"never imported, and missing":    {nil, "1:A,missing", ""},
		"from a file":                    {has(), "1:A", "ids=1"},
		"unchanged":                      {has("2", "1"), "1:A 2:A", ""},
		"spelled as a global id":         {has("gid://shopify/InventoryItem/1"), "1:A", ""},
		"a second item":                  {has("2"), "1:A 2:A", "ids=2+1"},
		"deleted by the seller":          {with(has(), deleted), "1:A", ""},
		"renamed":                        {has("1"), "1:B", "ids= gone"},
		"swapped":                        {has("1"), "1:B 2:A", "ids=2"},
		"one of two renamed":             {has("1", "2"), "1:B 2:A", "ids=2"},
		"mapped by its ids, with no SKU": {has("1"), "1:variant-7,unnamed", "ids= heir=variant-7 gone"},
		"missed by a fetch":              {has("1"), "1:A,missing", ""},
		"missed and refused":             {with(has("1"), refused), "1:A,missing", "ids= gone"},
		"there and refused":              {with(has("1"), refused), "1:A", ""},
		"listed anew":                    {with(has("1"), refused), "2:A", "ids=2"},
		"not fetched yet":                {has("1"), "", ""},
		"mistyped":                       {with(has("1"), refused), "", ""},
		"gone before the first fetch":    {with(has("1"), refused, readOnce), "", "ids= gone"},
		"still gone":                     {with(has(), gone), "", "gone"},
		"back":                           {with(has(), gone), "3:A", "ids=3"},
		"given ids by hand":              {with(has("3"), gone), "", ""},
		"fulfilled by the platform":      {has("1"), "1:A,theirs", "fulfilled=true"},
		"only one of two is":             {has("1", "2"), "1:A,theirs 2:A", ""},
		"the seller's again":             {with(has("1"), marked), "1:A,back", "fulfilled=false"},
		"marked by the seller":           {with(has("1"), marked), "1:A", ""},
	} {
		got := decide(Review{Listing: c.listing, Addressing: listing.ByInventoryItem, Complete: true}, c.offers)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatElseAReviewGoesBy(t *testing.T) {
	for name, c := range map[string]struct {
		review       Review
		offers, want string
	}{
		"a changed offer brings its title": {Review{Listing: has("1"), Addressing: listing.ByInventoryItem, Changed: true}, "1:A", "T1"},
		"nothing goes before a whole pass": {Review{Listing: with(has("1"), refused, readOnce), Addressing: listing.ByInventoryItem}, "", ""},
		"Amazon's listings need no ids":    {Review{Complete: true}, "1:A 2:A", "T1"},
		"and go when they are refused":     {Review{Listing: with(has(), refused), Complete: true}, "1:A,missing", "gone"},
		"whatever ids they were given":     {Review{Listing: with(has("9"), refused), Complete: true}, "1:A,missing", "gone"},
		"which alone is no reason to go":   {Review{Listing: has("9"), Complete: true}, "", ""},
	} {
		if got := decide(c.review, c.offers); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASKUOnTooManyItemsKeepsWhatFits(t *testing.T) {
	r := Review{Addressing: listing.ByInventoryItem}
	for i := range MaxItems + 1 {
		r.Offers = append(r.Offers, Seen{Offer: Offer{SKU: "A", IDs: item(fmt.Sprint(i))}})
	}
	if v := r.Decide(); !v.TooMany || len(v.Items.More) != MaxItems-1 {
		t.Errorf("got %d more items, and too many is %t", len(v.Items.More), v.TooMany)
	}
}

func TestAnOfferIsMadeFitForSKUMapping(t *testing.T) {
	long := strings.Repeat("杯", maxTitleBytes)
	got, err := Offer{SKU: " A ", IDs: item("1"), Title: "a\r\n\x00b " + long, Barcode: "n/a", ASIN: "B 1"}.Cleaned(listing.ByInventoryItem)
	if want := (Offer{SKU: "A", IDs: item("1"), Title: "a b " + long[:1020]}); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, bad := range []Offer{{SKU: "a\tb", IDs: item("1")}, {SKU: "\ufffd", IDs: item("1")}, {SKU: "A"}, {SKU: "A", IDs: item("1\x00")}} {
		if _, err := bad.Cleaned(listing.ByInventoryItem); err == nil {
			t.Errorf("%+v passes", bad)
		}
	}
}
