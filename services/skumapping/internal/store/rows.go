package store

import (
	"encoding/json"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// storedListing is what every statement that reads whole listings selects.
type storedListing = sqlc.GetListingsRow

func toListing(row storedListing) catalog.Listing {
	return catalog.Listing{
		Channel: row.ChannelID, SKU: row.ListingSKU, Title: row.Title,
		Definition:  catalog.Definition{Components: row.Components, Promotions: row.Promotions},
		PlatformIDs: orZero(row.PlatformIDs), PlatformFulfilled: row.PlatformFulfilled, GTIN: orZero(row.GTIN), Revision: row.Revision,
	}
}

func toProduct(row sqlc.Product) catalog.Product {
	return catalog.Product{
		SKU: row.SKU, Name: row.Name, Components: row.Components, GTIN: orZero(row.GTIN), HSCode: orZero(row.HSCode),
		DeclaredValue: orZero(row.DeclaredValue), WeightGrams: orZero(row.WeightGrams), Size: orZero(row.Size), Warehouses: row.Warehouses, Revision: row.Revision,
	}
}

func orZero[T any](nullable *T) (value T) {
	if nullable != nil {
		value = *nullable
	}
	return value
}

// listingRow is a listing to store, with the columns that are derived from it.
type listingRow struct {
	catalog.Listing
	Folded     string       `json:"folded_sku"`
	Candidates []sku.Master `json:"candidates,omitempty"`
}

func newListingRow(listing catalog.Listing, readings catalog.Readings) listingRow {
	row := listingRow{Listing: listing, Folded: listing.SKU.Folded()}
	if !listing.Defined() {
		for _, candidate := range readings[listing.SKU] {
			row.Candidates = append(row.Candidates, candidate.SKU)
		}
	}
	return row
}

// bareRows is the JSON of listings that have nothing but what the rules make of them.
func bareRows(channel catalog.ChannelID, listings []sku.Listing, readings catalog.Readings) ([]byte, error) {
	rows := make([]listingRow, len(listings))
	for i, listing := range listings {
		rows[i] = newListingRow(catalog.Listing{Channel: channel, SKU: listing}, readings)
	}
	return json.Marshal(rows)
}

func columns(refs []catalog.Ref) (channels, codes []string) {
	channels, codes = make([]string, len(refs)), make([]string, len(refs))
	for i, ref := range refs {
		channels[i], codes[i] = string(ref.Channel), ref.Code
	}
	return channels, codes
}
