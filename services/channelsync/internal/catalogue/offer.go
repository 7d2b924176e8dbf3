// Package catalogue decides when to ask a platform what it sells, and what SKU mapping is to be told of that.
package catalogue

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// maxTitleBytes is what SKU mapping takes.
const maxTitleBytes = 1024

// Offer is one thing that a platform sells: a variant, a model, or a SKU in one Amazon marketplace.
// The offers that share a SKU are one listing. Its JSON form is stored, and a field that it omits
// keeps its stored value.
type Offer struct {
	SKU sku.Listing `json:"sku"`
	// Unnamed means that the platform has no SKU for it, and that this one is made of its ids.
	Unnamed           bool        `json:"unnamed"`
	IDs               listing.IDs `json:"ids"`
	PlatformFulfilled bool        `json:"platform_fulfilled"`

	Marketplace string `json:"marketplace,omitzero"`
	ASIN        string `json:"asin,omitzero"`
	Title       string `json:"title,omitzero"`
	Barcode     string `json:"barcode,omitzero"`
	// The store sets these two, to what each was before it last changed.
	FormerTitle   string `json:"former_title,omitzero"`
	FormerBarcode string `json:"former_barcode,omitzero"`
}

// Named gives the offer the platform's SKU, or the fallback if that is blank.
func (o Offer) Named(given, fallback sku.Listing) Offer {
	o.SKU = sku.Listing(strings.TrimSpace(string(given)))
	if o.SKU == "" {
		o.SKU, o.Unnamed = fallback, true
	}
	return o
}

// Key tells a channel's offers apart, whatever their SKUs become.
func (o Offer) Key(addressing listing.Addressing) string {
	if addressing == listing.ByName {
		return o.Marketplace + "/" + string(o.SKU)
	}
	return addressing.Address(o.IDs)
}

// Cleaned is the offer as SKU mapping takes it. A bad title or barcode only ranks suggestions, and is no error.
func (o Offer) Cleaned(addressing listing.Addressing) (Offer, error) {
	name, err := sku.ParseListing(string(o.SKU))
	switch {
	case err != nil:
		return o, fmt.Errorf("the SKU %.100q %w", o.SKU, err)
	case strings.ContainsRune(string(name), utf8.RuneError):
		return o, fmt.Errorf("the SKU %.100q is not in the charset that the platform stated", name)
	case o.Key(addressing) == "" || !isPlain(o.IDs.Item+o.IDs.Model+o.IDs.InventoryItem):
		return o, fmt.Errorf("the SKU %.100q came without usable ids", name)
	}
	barcode, _ := sku.ParseGTIN(strings.TrimSpace(o.Barcode))
	o.SKU, o.Title, o.Barcode = name, oneLine(o.Title), string(barcode)
	if !isPlain(o.ASIN) {
		o.ASIN = ""
	}
	return o, nil
}

func isPlain(id string) bool {
	const maxBytes = 128
	return len(id) <= maxBytes && !strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' })
}

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := strings.Join(words, " ")
	return strings.ToValidUTF8(line[:min(len(line), maxTitleBytes)], "")
}

// Seen is an offer as the last fetches left it.
type Seen struct {
	Offer
	// Missing means that the last fetch which should have found it did not.
	Missing bool
	// WasFulfilled means that the platform has fulfilled it at some time.
	WasFulfilled bool
}

// Details are what a listing's offers say of it.
type Details struct {
	ASIN, Title, Barcode string
	// These may be replaced. Any other title or barcode that the listing has is the seller's.
	FormerTitle, FormerBarcode string
}

func detailsOf(offers []Seen) (d Details) {
	for _, o := range offers {
		d.ASIN = cmp.Or(d.ASIN, o.ASIN)
		if d.Title == "" {
			d.Title, d.FormerTitle = o.Title, o.FormerTitle
		}
		if d.Barcode == "" {
			d.Barcode, d.FormerBarcode = o.Barcode, o.FormerBarcode
		}
	}
	return d
}
