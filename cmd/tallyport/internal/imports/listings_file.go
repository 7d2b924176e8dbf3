package imports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxParts is what SKU mapping takes for a listing and all of its promotions.
const maxParts = 100 * 51

// listing is the rows of one listing, wherever in the file they are.
type listing struct {
	code sku.Listing
	line int
	details
	title string
	gtin  sku.GTIN
	parts []part
	items []platformItem
	// bad is set once any of its rows is. The rest would be half a kit, or one of two meanings.
	bad bool
}

// details must be the same on every row of a listing that gives them.
type details struct {
	asin string
	// platform is yes, no or empty.
	platform string
}

// part is one component, of the listing itself or of a promotion.
type part struct {
	slot
	component
	promotion string
	line      int
	// packColumn is the header of an unread cell that seems to make it more than one unit.
	packColumn string
}

type slot struct {
	number int64
	// from and until are in Unix microseconds, and 0 outside a promotion.
	from, until int64
}

// component is a quantity of a master SKU or, with a channel, of a listing. The zero one stands
// for a listing that follows the rules.
type component struct {
	channel, code string
	quantity      int64
}

// master is empty unless the component is a master SKU.
func (c component) master() sku.Master {
	if c.channel != "" {
		return ""
	}
	return sku.Master(c.code)
}

func (c component) String() string {
	if c.code == "" {
		return "left to the rules"
	}
	return fmt.Sprintf("%d x %s", c.quantity, c.code)
}

// maskOf names the fields of a listing that a file has columns for. The others stay as they are.
func maskOf(row *table.Row) (paths []string) {
	for path, columns := range map[string]fields{
		"components": {fieldSKU, fieldComponent}, "promotions": {fieldStart, fieldEnd}, "title": {fieldTitle}, "gtin": {fieldGTIN, fieldBarcode},
		"platform_fulfilled": {fieldPlatform}, "platform_ids.asin": {fieldASIN}, "platform_ids.item_id": {fieldItem},
		"platform_ids.model_id": {fieldModel}, "platform_ids.inventory_item_id": {fieldInventoryItem},
		"platform_ids.more_items": {fieldItem, fieldModel, fieldInventoryItem},
	} {
		if slices.ContainsFunc(columns, row.Has) {
			paths = append(paths, path)
		}
	}
	return append(paths, "listing_sku") // an empty mask would mean the populated fields
}

func (r *listingsRun) read(row *table.Row) error {
	if r.mask == nil {
		r.mask, r.noQuantities = maskOf(row), !row.Has(fieldQuantity) && (row.Has(fieldSKU) || row.Has(fieldComponent))
		if unread := row.Unread(); r.noQuantities && len(unread) > 0 {
			r.note(table.Place{Path: r.File}, "has no column quantity, so a new listing is one unit; if one of %q is it, say so with --columns quantity=HEADER", unread)
		}
	}
	code := listingOf(row)
	if channel := row.Code(fieldChannel); channel != "" && channel != r.Channel {
		row.Fail("is for the channel %q, not %q", channel, r.Channel)
		code = ""
	}
	r.shop.check(row)
	l := r.byCode[code]
	if l == nil {
		l = &listing{code: code, line: row.Line}
		if code != "" {
			r.byCode[code], r.listings = l, append(r.listings, l)
		}
	}
	l.addDetails(row)
	l.addItem(row)
	if row.Has(fieldSKU) || row.Has(fieldComponent) {
		l.addPart(row, r.partOf(row))
	}
	if !r.good(row) {
		l.bad = true
	}
	return nil
}

func (l *listing) addDetails(row *table.Row) {
	agree := func(field table.Field, kept *string, value string) {
		if *kept = cmp.Or(*kept, value); value != "" && value != *kept {
			row.Fail("listing %q has the %s %q here but %q on line %d: give each meaning its own SKU", l.code, field, value, *kept, l.line)
		}
	}
	agree(fieldASIN, &l.asin, row.Code(fieldASIN))
	if row.Filled(fieldPlatform) {
		agree(fieldPlatform, &l.platform, yesNo(row.Says(fieldPlatform)))
	}
	gtin, err := sku.ParseGTIN(row.Code(fieldGTIN))
	if err != nil {
		row.Fail("%s, which %v", row.Describe(fieldGTIN), err)
	}
	barcode, _ := sku.ParseGTIN(strings.TrimPrefix(row.Label(fieldBarcode), "'")) // it only ranks suggestions
	title := row.Label(fieldTitle)
	if variation := row.Label(fieldVariation); variation != "" && variation != "Default Title" {
		title = strings.TrimSpace(title + " " + variation)
	}
	l.title, l.gtin = cmp.Or(l.title, title), cmp.Or(l.gtin, gtin, barcode)
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func (r *listingsRun) partOf(row *table.Row) part {
	p := part{line: row.Line, promotion: row.Label(fieldPromotion), component: component{quantity: 1}}
	switch {
	case row.Filled(fieldSKU) && row.Filled(fieldComponent):
		row.Fail("has both a sku and a component listing: put each on its own row, as a part")
	case row.Filled(fieldComponent) || !row.Has(fieldSKU):
		p.channel, p.code = cmp.Or(row.Code(fieldComponentChannel), r.Channel), string(row.Listing(fieldComponent))
	case !row.Filled(fieldSKU) && row.Filled(fieldByRule):
		return part{line: row.Line}
	default:
		p.code = string(row.Master(fieldSKU))
	}
	if row.Has(fieldQuantity) {
		if p.quantity = row.Quantity(fieldQuantity); p.quantity < 1 {
			row.Fail("%s, and must be at least 1", row.Describe(fieldQuantity))
		}
	}
	if _, decided := r.Columns[string(fieldQuantity)]; r.noQuantities && !decided {
		p.packColumn = packColumn(row)
	}
	if row.Filled(fieldPart) {
		p.number = row.Quantity(fieldPart)
	}
	if row.Filled(fieldStart) || row.Filled(fieldEnd) || p.promotion != "" {
		p.from, p.until = r.moment(row, fieldStart), r.moment(row, fieldEnd)
	}
	return p
}

func (r *listingsRun) moment(row *table.Row, field table.Field) int64 {
	at, unclear := row.Time(field, r.clock)
	if unclear != nil {
		row.Fail("%s, which %v", row.Describe(field), unclear)
	} else if at.IsZero() {
		row.Fail("a promotion needs a start and an end")
	}
	return at.UnixMicro()
}

// addPart tells a kit, whose rows have part numbers, from a listing that is given two meanings.
func (l *listing) addPart(row *table.Row, p part) {
	if len(l.parts) == maxParts {
		row.Fail("listing %q has more than %d rows", l.code, maxParts)
	}
	if row.Err() != nil {
		return
	}
	for _, other := range l.parts {
		sameTime, numbered := other.from == p.from && other.until == p.until, other.number != 0 && p.number != 0
		switch {
		case other.slot == p.slot && other.component == p.component:
			return
		case other.code == "" || p.code == "" || (sameTime && (!numbered || other.number == p.number)):
			row.Fail("listing %q is %s here but %s on line %d: keep one, or number a kit's rows in a column named part", l.code, p.component, other.component, other.line)
			return
		}
	}
	l.parts = append(l.parts, p)
}

func (l *listing) message(channel string) *skumappingv1.Listing {
	message := &skumappingv1.Listing{
		ChannelId: channel, ListingSku: string(l.code), Title: l.title, Gtin: string(l.gtin), PlatformFulfilled: l.platform == yesNo(true),
		PlatformIds: l.platformIDs(),
	}
	slices.SortFunc(l.parts, func(a, b part) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.until, b.until), cmp.Compare(a.number, b.number))
	})
	for i, p := range l.parts {
		c := &skumappingv1.Component{Quantity: p.quantity, Part: &skumappingv1.Component_Sku{Sku: p.code}}
		if p.channel != "" {
			c.Part = &skumappingv1.Component_Listing{Listing: &skumappingv1.ListingKey{ChannelId: p.channel, ListingSku: p.code}}
		}
		switch {
		case p.code == "":
		case p.from == 0:
			message.Components = append(message.Components, c)
		default:
			if i == 0 || l.parts[i-1].from != p.from || l.parts[i-1].until != p.until {
				message.Promotions = append(message.Promotions, &skumappingv1.Promotion{
					StartTime: timestamppb.New(time.UnixMicro(p.from)), EndTime: timestamppb.New(time.UnixMicro(p.until)),
				})
			}
			promotion := message.Promotions[len(message.Promotions)-1]
			promotion.Name, promotion.Components = cmp.Or(promotion.GetName(), p.promotion), append(promotion.Components, c)
		}
	}
	return message
}
