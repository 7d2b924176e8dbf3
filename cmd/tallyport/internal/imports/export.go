package imports

import (
	"context"
	"iter"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// ExportListings writes a file for Listings.
type ExportListings struct {
	File             string `arg:"" optional:"" help:"A .csv or .xlsx file; standard output by default."`
	Channel          string `required:"" placeholder:"ID" help:"The channel whose mapped listings to write."`
	Unmapped         bool   `help:"Write the queue of unmapped listings instead, to fill in its column sku and import it."`
	operator.Remotes `embed:""`
}

var listingHeader = []string{
	"listing", "part", "sku", "quantity", "component listing", "component channel", "promotion", "promotion start", "promotion end",
	"by rule", "title", "gtin", "platform fulfilled", "asin", "item id", "model id", "inventory item id",
}

func (e *ExportListings) Run(ctx context.Context) error {
	c, err := e.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	if err := checkExported(ctx, c, e.Channel); err != nil {
		return err
	}
	if e.Unmapped {
		return export(e.File, unmappedHeader, unmappedListings(ctx, c, e.Channel), unmappedRows)
	}
	err = export(e.File, listingHeader, channelListings(ctx, c, e.Channel), listingRows)
	if err != nil {
		return err
	}
	return noteUnmapped(ctx, c, e.Channel)
}

func channelListings(ctx context.Context, c *client.Client, channel string) iter.Seq2[*skumappingv1.Listing, error] {
	return client.All(func(token string) (*skumappingv1.ListListingsResponse, error) {
		return c.SKUMapping.ListListings(ctx, &skumappingv1.ListListingsRequest{ChannelId: channel, PageSize: operator.PageSize, PageToken: token})
	}, (*skumappingv1.ListListingsResponse).GetListings)
}

// listingRows has a row for each component, and the listing's own details on the first. That
// row is repeated for each further item that the listing is on.
func listingRows(l *skumappingv1.Listing) (rows [][]table.Cell) {
	for _, p := range append([]*skumappingv1.Promotion{{Components: l.GetComponents()}}, l.GetPromotions()...) {
		for i, c := range p.GetComponents() {
			var number table.Cell
			if len(p.GetComponents()) > 1 {
				number = table.Number(int64(i + 1))
			}
			channel := c.GetListing().GetChannelId()
			if channel == l.GetChannelId() {
				channel = "" // so that the file also serves another channel
			}
			rows = append(rows, append([]table.Cell{table.Text(l.GetListingSku()), number, table.Text(c.GetSku()), table.Number(c.GetQuantity())},
				texts(c.GetListing().GetListingSku(), channel, p.GetName(), moment(p.GetStartTime()), moment(p.GetEndTime()))...))
		}
	}
	var byRule string
	if len(rows) == 0 {
		rows, byRule = append(rows, texts(l.GetListingSku(), "", "", "", "", "", "", "", "")), "as spelled in another case"
		if item := l.GetByRule(); item != nil {
			byRule = component{code: item.GetSku(), quantity: item.GetQuantity()}.String()
		}
	}
	ids := l.GetPlatformIds()
	details := slices.Concat(rows[0], texts(byRule, l.GetTitle(), l.GetGtin(), yesNo(l.GetPlatformFulfilled()), ids.GetAsin()))
	rows[0] = slices.Concat(details, texts(ids.GetItemId(), ids.GetModelId(), ids.GetInventoryItemId()))
	for _, more := range ids.GetMoreItems() {
		rows = append(rows, slices.Concat(details, texts(more.GetItemId(), more.GetModelId(), more.GetInventoryItemId())))
	}
	return rows
}

func moment(stamp *timestamppb.Timestamp) string {
	if stamp == nil {
		return ""
	}
	return stamp.AsTime().Format(time.RFC3339Nano)
}

func texts(values ...string) []table.Cell {
	cells := make([]table.Cell, len(values))
	for i, value := range values {
		cells[i] = table.Text(value)
	}
	return cells
}

func numbers(values ...int64) []table.Cell {
	cells := make([]table.Cell, len(values))
	for i, value := range values {
		cells[i] = table.Number(value)
	}
	return cells
}

func export[T any](path string, header []string, items iter.Seq2[T, error], rows func(T) [][]table.Cell) error {
	return table.Write(path, func(yield func([]table.Cell, error) bool) {
		if !yield(texts(header...), nil) {
			return
		}
		for item, err := range items {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, row := range rows(item) {
				if !yield(append(row, make([]table.Cell, len(header)-len(row))...), nil) {
					return
				}
			}
		}
	})
}
