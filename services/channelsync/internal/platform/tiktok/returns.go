package tiktok

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const returnsScope = "seller.return_refund.basic"

const (
	statusApproved = "RETURN_OR_REFUND_REQUEST_SUCCESS"
	statusRefunded = "RETURN_OR_REFUND_REQUEST_COMPLETE"
	// statusNotReplaced is a refund in place of a replacement.
	statusNotReplaced = "REPLACEMENT_REQUEST_REFUND_SUCCESS"
)

type tiktokReturn struct {
	ID      order.ReturnID `json:"return_id"`
	Order   order.ID       `json:"order_id"`
	Type    string         `json:"return_type"`
	Status  string         `json:"return_status"`
	Updated int64          `json:"update_time"`
	// A quick refund is paid when the buyer hands the parcel in.
	Quick     bool `json:"is_quick_refund"`
	BuyerKeep bool `json:"can_buyer_keep_item"`
	Refund    struct {
		Total    platform.Decimal `json:"refund_total"`
		Currency string           `json:"currency"`
	} `json:"refund_amount"`
	// A buyer who takes an offer of a part keeps the goods.
	Offer struct {
		Amount platform.Decimal `json:"amount"`
	} `json:"partial_refund"`
	OfferRejected bool `json:"buyer_rejected_partial_refund"`
	// Each line is one unit.
	Lines []part `json:"return_line_items"`
}

// whole has goods once the return is approved, which TikTok Shop does when the seller has received them.
func (r tiktokReturn) whole() order.Return {
	whole := order.Return{ID: r.ID, Currency: r.Refund.Currency}
	offer := r.Offer.Amount.In(whole.Currency)
	if r.OfferRejected {
		offer = 0
	}
	if r.Status == statusRefunded || r.Status == statusNotReplaced {
		whole.Refund = cmp.Or(offer, r.Refund.Total.In(whole.Currency))
	}
	sendsGoods := r.Type == "RETURN_AND_REFUND" && !r.BuyerKeep && offer == 0
	if !sendsGoods || r.Quick || r.Status != statusApproved && r.Status != statusRefunded {
		return whole
	}
	for _, unit := range r.Lines {
		whole.Add(order.Returned{Listing: unit.listing(), Quantity: 1, Time: platform.Unix(r.Updated)})
	}
	return whole
}

func (*Adapter) ReturnLimits() platform.ReturnLimits {
	return platform.ReturnLimits{Polls: 4, Overlap: 5 * time.Minute, MaxWindow: 14 * 24 * time.Hour}
}

func (a *Adapter) Returns(ctx context.Context, window platform.Window) (platform.ReturnPage, error) {
	query := url.Values{"page_size": {"50"}, "sort_field": {"update_time"}, "sort_order": {"ASC"}}
	if window.Token != "" {
		query.Set("page_token", window.Token)
	}
	var found struct {
		Returns []platform.Lenient[tiktokReturn] `json:"return_orders"`
		Next    string                           `json:"next_page_token"`
	}
	times := map[string]int64{"update_time_ge": window.From.Unix(), "update_time_lt": window.Until.Unix() + 1}
	err := a.post(ctx, "/return_refund/202309/returns/search", query, times, &found)
	page := platform.ReturnPage{Next: found.Next}
	for _, r := range found.Returns {
		if r.Err != nil {
			page.Warning = fmt.Errorf("the return %.50q was left out, since it cannot be read: %w", r.Value.ID, r.Err)
			continue
		}
		page.Add(r.Value.Order, r.Value.whole())
	}
	return page, needsScope(returnsScope, err)
}

// noteBundle keeps what a combined listing was made of, since its return names only the whole.
func noteBundle(s *order.Snapshot, whole part, parts []part) {
	if len(parts) == 0 {
		return
	}
	units := order.Units{}
	for _, p := range parts {
		units[p.listing()] += max(1, p.Count)
	}
	if s.Bundles == nil {
		s.Bundles = map[sku.Listing]order.Units{}
	}
	s.Bundles[whole.listing()] = units
}
