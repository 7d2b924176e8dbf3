package shopee

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

var errNoDetails = errors.New("the platform lists it, and gives no details")

// details returns a snapshot for each order. Shopee may refuse the whole call for one of them, or leave one out.
func (a *Adapter) details(ctx context.Context, ids []string) ([]order.Snapshot, error) {
	var detailed struct {
		Orders []platform.Lenient[shopeeOrder] `json:"order_list"`
	}
	err := a.call(ctx, "/api/v2/order/get_order_detail", url.Values{
		"order_sn_list": {strings.Join(ids, ",")}, "request_order_status_pending": {"true"},
		"response_optional_fields": {"item_list,pay_time,fulfillment_flag,pickup_done_time,total_amount"},
	}, nil, &detailed)
	_, refused := errors.AsType[platform.Refusal](err)
	switch {
	case refused && len(ids) == 1:
		return []order.Snapshot{{ID: order.ID(ids[0]), Unreadable: err}}, nil
	case refused:
		return a.detailsByHalves(ctx, ids)
	case err != nil:
		return nil, err
	}
	snapshots := platform.Snapshots(detailed.Orders, shopeeOrder.snapshot)
	for _, id := range ids {
		if !slices.ContainsFunc(snapshots, func(s order.Snapshot) bool { return string(s.ID) == id }) {
			snapshots = append(snapshots, order.Snapshot{ID: order.ID(id), Unreadable: errNoDetails})
		}
	}
	return snapshots, nil
}

func (a *Adapter) detailsByHalves(ctx context.Context, ids []string) (all []order.Snapshot, err error) {
	for half := range slices.Chunk(ids, (len(ids)+1)/2) {
		snapshots, err := a.details(ctx, half)
		if err != nil {
			return nil, err
		}
		all = append(all, snapshots...)
	}
	return all, nil
}

func (a *Adapter) Order(ctx context.Context, id order.ID) (order.Snapshot, error) {
	snapshots, err := a.details(ctx, []string{string(id)})
	if err != nil {
		return order.Snapshot{}, err
	}
	return snapshots[0], nil
}
