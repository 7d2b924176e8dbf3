package tiktok

import (
	"context"
	"net/http"
	"net/url"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func (a *Adapter) Order(ctx context.Context, id order.ID) (order.Snapshot, error) {
	var found struct {
		Orders []platform.Lenient[tiktokOrder] `json:"orders"`
	}
	err := a.call(ctx, platform.Request{Method: http.MethodGet, URL: "/order/202309/orders", Query: url.Values{"ids": {string(id)}}}, &found)
	if err != nil || len(found.Orders) == 0 {
		return order.Snapshot{}, err
	}
	return platform.Snapshots(found.Orders, tiktokOrder.snapshot)[0], nil
}
