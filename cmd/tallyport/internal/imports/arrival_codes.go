package imports

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/pkg/sku"
)

// meanings are the master SKUs that one unit of each of a file's codes stands for.
type meanings map[string][]*skumappingv1.Item

func itself(master string) []*skumappingv1.Item {
	return []*skumappingv1.Item{{Sku: master, Quantity: 1}}
}

// identify turns the file's codes into master SKUs.
func (f *arrivalFile) identify(ctx context.Context, to *client.Client, t *transferv1.Transfer) (err error) {
	sent := map[string]bool{}
	for _, l := range t.GetLines() {
		sent[l.GetSku()] = l.GetLoaded() > 0
	}
	codes := meanings{}
	for _, a := range f.arrivals {
		for _, row := range a.rows {
			codes[row.GetSku()] = nil
		}
	}
	if f.byListing {
		err = codes.readAsListings(ctx, to, f.Channel, sent)
	} else {
		err = codes.readAsItemCodes(ctx, to, t.GetDestinationWarehouseId(), sent)
	}
	if err != nil {
		return err
	}
	for _, a := range f.arrivals {
		a.rows = f.inMasterSKUs(a.rows, codes, sent)
	}
	if f.report.badRows > 0 {
		return fmt.Errorf("bad rows: %d; nothing was received", f.report.badRows)
	}
	return nil
}

func (f *arrivalFile) inMasterSKUs(rows []arrivalRow, codes meanings, sent map[string]bool) (converted []arrivalRow) {
	sentSKUs := slices.Sorted(maps.Keys(sent))
	for _, row := range rows {
		items := codes[row.GetSku()]
		var meant string
		if len(items) == 1 && !sent[items[0].GetSku()] {
			meant = withZeros(items[0].GetSku(), sentSKUs)
		}
		switch {
		case meant != "":
			f.report.bad(row.place, "%s was not sent, but %s was, whose zeros a spreadsheet may have dropped: write them again", row.GetSku(), meant)
		case len(items) > 1 && row.GetLot() != "":
			f.report.bad(row.place, "listing %q is a kit, whose parts cannot share one lot: leave the columns unread with --columns lot=,expiry=", row.GetSku())
		case len(items) > 0:
		case !f.byListing:
			f.report.bad(row.place, "%s is a product, and also this warehouse's item code of another: write the master SKU of what came", row.GetSku())
		case f.Channel == "":
			f.report.bad(row.place, "%q is no master SKU of the transfer: pass --channel, so that listings can be turned into those", row.GetSku())
		default:
			f.report.bad(row.place, "listing %q is not mapped on %s", row.GetSku(), f.Channel)
		}
		for _, item := range items {
			each := row
			each.ReceiptItem = proto.CloneOf(row.ReceiptItem)
			each.Sku = item.GetSku()
			each.Quantity *= item.GetQuantity()
			each.Damaged *= item.GetQuantity()
			each.shelved *= item.GetQuantity()
			converted = append(converted, each)
			if !sent[each.GetSku()] && each.GetQuantity() > 0 {
				f.report.note(row.place, "%s was not sent, and its units wait in quarantine", each.GetSku())
			}
		}
	}
	return converted
}

// readAsListings goes by the channel's mapping, and takes a kit in the form that was sent. With no channel,
// a listing must be named as a SKU that was sent.
func (codes meanings) readAsListings(ctx context.Context, to *client.Client, channel string, sent map[string]bool) error {
	var listings []sku.Listing
	for code := range codes {
		listings = append(listings, sku.Listing(code))
		master, err := sku.ParseMaster(code)
		if channel == "" && err == nil && sent[string(master)] {
			codes[code] = itself(string(master))
		}
	}
	if channel == "" {
		return nil
	}
	recipes, err := fba.Warehouse{Services: to, Channel: channel}.RecipesPacking(ctx, listings, func(kit sku.Master) bool { return sent[string(kit)] })
	for listing, recipe := range recipes {
		for _, item := range recipe {
			codes[string(listing)] = append(codes[string(listing)], &skumappingv1.Item{Sku: string(item.SKU), Quantity: item.Quantity})
		}
	}
	return err
}

// readAsItemCodes takes a SKU that was sent as it is, and asks whether any other is the warehouse's own code.
func (codes meanings) readAsItemCodes(ctx context.Context, to *client.Client, warehouse string, sent map[string]bool) error {
	var others []string
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		codes[code] = itself(code)
		if !sent[code] {
			others = append(others, code)
		}
	}
	for chunk := range slices.Chunk(others, identifySize) {
		found, err := to.SKUMapping.IdentifyProducts(ctx, &skumappingv1.IdentifyProductsRequest{WarehouseId: warehouse, Codes: chunk})
		if err != nil {
			return err
		}
		for i, match := range found.GetMatches() {
			code, master := chunk[i], match.GetItemCodeOf()
			switch {
			case master == "" || master == code:
			case match.GetIsProduct():
				codes[code] = nil
			default:
				codes[code] = itself(master)
			}
		}
	}
	return nil
}
