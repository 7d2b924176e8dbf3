package shopee

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// refundOnly is a return_solution, and returnToSeller what Shopee's warehouse can do with an item.
	refundOnly, returnToSeller = 1, 2
	// undelivered is the id of a parcel that came back by the way that it went.
	undelivered order.ReturnID = "failed delivery"
)

// refunded are the statuses of a return whose buyer gets the money.
var refunded = []string{"ACCEPTED", "REFUND_PAID", "COMPLETED"}

type shopeeReturn struct {
	ID       order.ReturnID   `json:"return_sn"`
	Order    order.ID         `json:"order_sn"`
	Status   string           `json:"status"`
	Reason   string           `json:"reason"`
	Updated  int64            `json:"update_time"`
	Refund   platform.Decimal `json:"refund_amount"`
	Currency string           `json:"currency"`
	Ships    *bool            `json:"needs_logistics"`
	Solution int              `json:"return_solution"`
	// Validation says whether the buyer sends the goods to the seller, or to Shopee's warehouse.
	Validation string `json:"validation_type"`
	Items      []struct {
		Item     int64       `json:"item_id"`
		Model    int64       `json:"model_id"`
		ItemSKU  sku.Listing `json:"item_sku"`
		ModelSKU sku.Listing `json:"variation_sku"`
		Quantity int64       `json:"amount"`
	} `json:"item"`
	FollowUps []struct {
		Item     int64 `json:"item_id"`
		Model    int64 `json:"model_id"`
		Quantity int64 `json:"qty"`
		Action   int   `json:"current_status"`
	} `json:"follow_up_action_list"`
	// Only its details have these. The reference spells the first in two ways, and the last is its forerunner.
	Reverse    string `json:"reverse_logistics_status"`
	AltReverse string `json:"reverse_logistic_status"`
	Logistics  string `json:"logistics_status"`
}

// money is the return without its goods.
func (r shopeeReturn) money() order.Return {
	if !slices.Contains(refunded, r.Status) {
		return order.Return{ID: r.ID}
	}
	return order.Return{ID: r.ID, Refund: r.Refund.In(r.Currency), Currency: r.Currency}
}

func (r shopeeReturn) sendsGoods() bool {
	return r.Solution != refundOnly && (r.Ships == nil || *r.Ships) && r.Status != "REQUESTED" && r.Status != "CANCELLED"
}

func (r shopeeReturn) goesToShopee() bool { return r.Validation == "warehouse_validation" }

// arrived has the goods too. Of what went to its warehouse, Shopee may send on only a part.
func (r shopeeReturn) arrived(at time.Time) order.Return {
	whole := r.money()
	for _, item := range r.Items {
		back := order.Returned{Quantity: item.Quantity, Time: at}
		back.Listing, back.Formerly = goods{Item: item.Item, Model: item.Model, ItemSKU: item.ItemSKU, ModelSKU: item.ModelSKU}.names()
		for _, kept := range r.FollowUps {
			if r.goesToShopee() && kept.Item == item.Item && kept.Model == item.Model && kept.Action != returnToSeller {
				back.Quantity -= kept.Quantity
			}
		}
		whole.Add(back)
	}
	return whole
}

func (*Adapter) ReturnLimits() platform.ReturnLimits {
	return platform.ReturnLimits{Polls: 4, Overlap: 5 * time.Minute, MaxWindow: 14 * 24 * time.Hour}
}

// Returns has the refunds. The list does not say where a return's goods are.
func (a *Adapter) Returns(ctx context.Context, window platform.Window) (page platform.ReturnPage, err error) {
	number, _ := strconv.Atoi(window.Token) // the first is 0
	var listed struct {
		More    bool                             `json:"more"`
		Returns []platform.Lenient[shopeeReturn] `json:"return"`
	}
	err = a.call(ctx, "/api/v2/returns/get_return_list", url.Values{
		"page_no": {fmt.Sprint(number)}, "page_size": {"100"},
		"update_time_from": {fmt.Sprint(window.From.Unix())}, "update_time_to": {fmt.Sprint(window.Until.Unix())},
	}, nil, &listed)
	if listed.More && len(listed.Returns) > 0 {
		page.Next = fmt.Sprint(number + 1)
	}
	for _, each := range listed.Returns {
		r := each.Value
		page.Add(r.Order, r.money())
		if each.Err != nil {
			page.Warning = fmt.Errorf("the return %.50q cannot be read whole: %w", r.ID, each.Err)
		}
		switch {
		case r.sendsGoods():
			page.Awaited = append(page.Awaited, platform.AwaitedReturn{Order: r.Order, Return: r.ID})
		case r.Reason == "NOT_RECEIPT":
			page.Awaited = append(page.Awaited, platform.AwaitedReturn{Order: r.Order})
		}
	}
	return page, err
}

func (a *Adapter) TrackReturn(ctx context.Context, awaited platform.AwaitedReturn) ([]order.Return, bool, error) {
	if awaited.Return == "" {
		return a.trackParcel(ctx, awaited.Order)
	}
	query := url.Values{"return_sn": {string(awaited.Return)}}
	var details platform.Lenient[shopeeReturn]
	err := a.call(ctx, "/api/v2/returns/get_return_detail", query, nil, &details)
	if err != nil {
		return nil, true, err
	}
	r := details.Value
	r.ID = awaited.Return
	status := strings.ToUpper(cmp.Or(r.Reverse, r.AltReverse, r.Logistics))
	if status != "LOGISTICS_DELIVERY_DONE" && status != "DELIVERED" {
		return []order.Return{r.money()}, r.sendsGoods() && !strings.HasSuffix(status, "LOST"), details.Err
	}

	var tracked struct {
		Delivered  int64  `json:"reverse_logistics_update_time"`
		Onward     string `json:"post_return_logistics_status"`
		OnwardTime int64  `json:"post_return_logistics_update_time"`
	}
	err = a.call(ctx, "/api/v2/returns/get_reverse_tracking_info", query, nil, &tracked)
	switch {
	case !r.goesToShopee(): // only a better time was wanted
		return []order.Return{r.arrived(platform.Unix(cmp.Or(tracked.Delivered, r.Updated)))}, false, details.Err
	case tracked.Onward == "POST_RETURN_LOGISTICS_DELIVERY_DONE":
		return []order.Return{r.arrived(platform.Unix(cmp.Or(tracked.OnwardTime, r.Updated)))}, false, details.Err
	default:
		return []order.Return{r.money()}, !strings.HasSuffix(tracked.Onward, "LOST"), err
	}
}

// trackParcel follows an order that never reached its buyer. Only an event of its tracking says that it is back.
func (a *Adapter) trackParcel(ctx context.Context, id order.ID) ([]order.Return, bool, error) {
	type event struct {
		Status string `json:"logistics_status"`
		Time   int64  `json:"update_time"`
	}
	var tracked struct {
		Status string  `json:"logistics_status"`
		Events []event `json:"tracking_info"`
	}
	err := a.call(ctx, "/api/v2/logistics/get_tracking_info", url.Values{"order_sn": {string(id)}}, nil, &tracked)
	i := slices.IndexFunc(tracked.Events, func(e event) bool { return e.Status == "RETURNED" })
	if err != nil || i < 0 {
		return nil, tracked.Status != "LOGISTICS_DELIVERY_DONE" && tracked.Status != "LOGISTICS_LOST", err
	}
	s, err := a.Order(ctx, id)
	err = cmp.Or(err, s.Unreadable)
	if err != nil {
		return nil, true, err
	}
	r := order.Return{ID: undelivered}
	for _, line := range s.Lines {
		if !line.PlatformFulfilled {
			r.Add(order.Returned{Listing: line.Listing, Formerly: line.Formerly, Quantity: line.Shipped, Time: platform.Unix(tracked.Events[i].Time)})
		}
	}
	return []order.Return{r}, false, nil
}
