package imports

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

func (k rowKey) compare(other rowKey) int {
	return cmp.Or(cmp.Compare(k.warehouse, other.warehouse), cmp.Compare(k.master, other.master))
}

// readBooks loads the warehouses that the file names.
func (r *stockRun) readBooks(ctx context.Context, c *client.Client) error {
	named := map[string]bool{}
	for _, count := range r.counts {
		named[count.warehouse] = true
	}
	r.books = map[rowKey]*inventoryv1.Stock{}
	for _, warehouse := range slices.Sorted(maps.Keys(named)) {
		for stock, err := range operator.Stock(ctx, c, &inventoryv1.ListStockRequest{WarehouseId: warehouse}) {
			if err != nil {
				return err
			}
			r.books[rowKey{warehouse, sku.Master(stock.GetSku())}] = stock
		}
	}
	return nil
}

// date gives every count the time of --as-of. For now it asks inventory, whose clock dates the movements.
func (r *stockRun) date(ctx context.Context, c *client.Client) error {
	if r.AsOf == "" {
		return nil
	}
	if isNow(r.AsOf) {
		now, err := inventoryTime(ctx, c, r.counts[0].warehouse)
		if err != nil {
			return err
		}
		r.asOf = now
	}
	for i := range r.counts {
		r.counts[i].at = r.asOf
	}
	return nil
}

// addOmitted counts as zero what the file lacks, as of the first count in its warehouse.
func (r *stockRun) addOmitted(ctx context.Context, c *client.Client) error {
	listed, began := map[rowKey]bool{}, map[string]time.Time{}
	for _, count := range r.counts {
		listed[count.rowKey] = true
		first := began[count.warehouse]
		if first.IsZero() || !count.at.IsZero() && count.at.Before(first) {
			began[count.warehouse] = count.at
		}
	}
	leftToSell := r.counts[0].leftToSell
	// A file with no lots may list only what can be sold.
	hasLots := slices.ContainsFunc(r.counts, func(c count) bool { return len(c.lots) > 0 })
	for _, key := range slices.SortedFunc(maps.Keys(r.books), rowKey.compare) {
		if listed[key] {
			continue
		}
		omitted := count{rowKey: key, at: began[key.warehouse], leftToSell: leftToSell}
		if hasLots && stopped(r.books[key]) > 0 {
			var err error
			omitted.lots, err = r.emptyLots(ctx, c, key)
			if err != nil {
				return err
			}
		}
		if r.books[key].GetPhysical() > 0 || len(omitted.lots) > 0 {
			r.counts = append(r.counts, omitted)
		}
	}
	return nil
}

// markEchoes finds the platform's figures from which the shelf cannot be worked out once Tallyport
// has stock of its own, since they may have been made from that.
func (r *stockRun) markEchoes(ctx context.Context, c *client.Client) error {
	isFigure := func(row stockRow) bool { return row.listing != "" && row.leftToSell }
	if !slices.ContainsFunc(r.rows, isFigure) {
		return nil
	}
	got, err := c.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: r.Channel})
	if err != nil {
		return err
	}
	live, err := r.isLive(ctx)
	if err != nil {
		return err
	}
	for i, row := range r.rows {
		switch channel := got.GetChannel(); {
		case !isFigure(row):
		case live:
			r.rows[i].echo = "Tallyport itself sets this channel's figures; count the shelf instead"
		case channel.GetSafetyBuffer() > 0:
			r.rows[i].echo = "the figure may lack the channel's safety buffer; count the shelf instead"
		case len(channel.GetWarehouseIds()) > 1 && row.wholeChannel:
			r.rows[i].echo = "the figure may include the channel's other warehouses; count the shelf instead"
		}
	}
	return nil
}

// isLive reports whether channel sync writes the channel's figures.
func (r *stockRun) isLive(ctx context.Context) (bool, error) {
	remote := r.Remote
	remote.Address = cmp.Or(r.ChannelSyncAddress, remote.Address)
	c, err := remote.Connect()
	if err != nil {
		return false, err
	}
	defer c.Close()
	got, err := c.ChannelSync.GetConnection(ctx, &channelsyncv1.GetConnectionRequest{ChannelId: r.Channel})
	switch code := status.Code(err); {
	case code == codes.NotFound, code == codes.Unimplemented && r.ChannelSyncAddress == "":
		return false, nil
	case code == codes.PermissionDenied: // so it cannot be ruled out
		return true, nil
	default:
		return got.GetConnection().GetMode() == channelsyncv1.Mode_MODE_LIVE, err
	}
}
