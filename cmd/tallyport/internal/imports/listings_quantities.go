package imports

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// packHeader is in the header of a column that may say how many units a listing is.
var packHeader = regexp.MustCompile(`(?i)qty|quantity|pack\b|units|pcs|pieces|数量|件数|个数|用量|倍数`)

func packColumn(row *table.Row) string {
	for header, text := range row.UnreadCells() {
		units, err := strconv.Atoi(text)
		if err == nil && units > 1 && packHeader.MatchString(header) {
			return header
		}
	}
	return ""
}

// refuseUnreadPacks stops a multi-pack from becoming one unit because its column was not read.
func (r *listingsRun) refuseUnreadPacks() {
	for _, l := range r.listings {
		for _, p := range l.parts {
			if p.packColumn != "" && p.quantity == 1 && !l.bad {
				r.refuseAt(l, p.line, fmt.Sprintf("it would be one unit, but the column %q says more: "+
					"pass --columns quantity=HEADER if that is the units in a listing, or --columns quantity= if not", p.packColumn))
			}
		}
	}
}

// keepQuantities stops a file without them from turning multi-packs into single units.
func (r *listingsRun) keepQuantities(ctx context.Context, c *client.Client) error {
	for current, err := range channelListings(ctx, c, r.Channel) {
		if err != nil {
			return err
		}
		l := r.byCode[sku.Listing(current.GetListingSku())]
		if l == nil || l.bad {
			continue
		}
		for _, promotion := range append([]*skumappingv1.Promotion{{Components: current.GetComponents()}}, current.GetPromotions()...) {
			from := promotion.GetStartTime().AsTime().UnixMicro()
			if from != 0 && !slices.Contains(r.mask, "promotions") {
				break
			}
			for _, had := range promotion.GetComponents() {
				code := had.GetSku() + had.GetListing().GetListingSku()
				if i := slices.IndexFunc(l.parts, func(p part) bool { return p.from == from && p.code == code }); i >= 0 {
					l.parts[i].quantity = had.GetQuantity()
				} else if had.GetQuantity() > 1 && !l.bad {
					r.refuse(l, fmt.Sprintf("it is %d x %s now, so its new meaning needs a column quantity", had.GetQuantity(), code))
				}
			}
		}
	}
	return nil
}
