package amazon

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// returnsReport has only the returns of orders that the seller shipped.
const returnsReport = "GET_FLAT_FILE_RETURNS_DATA_BY_RETURN_DATE"

const day = 24 * time.Hour

// ReturnLimits overlap widely, since the report goes by when a return was asked for, and its delivery is filled in later.
func (*Adapter) ReturnLimits() platform.ReturnLimits {
	return platform.ReturnLimits{Polls: 120, Overlap: 55 * day, MaxWindow: 60 * day}
}

// Returns has a report's id for its token.
func (a *Adapter) Returns(ctx context.Context, window platform.Window) (platform.ReturnPage, error) {
	if len(a.settings.OrdersFrom()) == 0 {
		return platform.ReturnPage{}, nil
	}
	if window.Token == "" {
		id, err := a.requestReturns(ctx, window)
		return platform.ReturnPage{Next: string(id)}, needsRole(ordersRole, err)
	}
	rows := newReturnRows()
	outcome, err := a.readReport(ctx, reportID(window.Token), rows.read)
	if err != nil || outcome == reportPending {
		return platform.ReturnPage{Next: window.Token}, needsRole(ordersRole, err)
	}
	return rows.page(), nil
}

// requestReturns falls back on the marketplaces that the seller is known to be in.
func (a *Adapter) requestReturns(ctx context.Context, window platform.Window) (reportID, error) {
	request := reportRequest{Type: returnsReport, Marketplaces: a.settings.OrdersFrom(), From: window.From, Until: window.Until}
	id, err := a.requestReport(ctx, request)
	if !isClosed(err) || slices.Equal(request.Marketplaces, a.settings.Named()) {
		return id, err
	}
	request.Marketplaces = a.settings.Named()
	return a.requestReport(ctx, request)
}

type returnKey struct {
	order order.ID
	id    order.ReturnID
}

func (k returnKey) compare(other returnKey) int {
	return cmp.Or(cmp.Compare(k.order, other.order), cmp.Compare(k.id, other.id))
}

type returnItem struct {
	returnKey
	id, listing string
}

// returnRows gathers a report, which has a row for each item of a return.
type returnRows struct {
	returns map[returnKey]order.Return
	items   map[returnItem]bool
	// flaw is why the first row was left out that could not be read.
	flaw error
}

func newReturnRows() *returnRows {
	return &returnRows{returns: map[returnKey]order.Return{}, items: map[returnItem]bool{}}
}

func (all *returnRows) page() platform.ReturnPage {
	page := platform.ReturnPage{Warning: all.flaw}
	for _, key := range slices.SortedFunc(maps.Keys(all.returns), returnKey.compare) {
		page.Add(key.order, all.returns[key])
	}
	return page
}

func (all *returnRows) read(r row) error {
	id, idErr := r.need("Order ID")
	delivered, deliveredErr := r.need("Return delivery date")
	quantity, quantityErr := r.need("Return quantity")
	err := cmp.Or(idErr, deliveredErr, quantityErr)
	if err != nil {
		return err
	}
	key := returnKey{order.ID(id), order.ReturnID(cmp.Or(r.cell("Amazon RMA ID"), r.cell("Return request date")))}
	item := returnItem{key, r.cell("Order Item ID"), cmp.Or(r.cell("Merchant SKU"), r.cell("ASIN"))}
	if all.items[item] {
		return nil
	}
	all.items[item] = delivered != "" || r.cell("Refunded Amount") != ""
	whole := all.returns[key]
	whole.ID, whole.Currency = key.id, cmp.Or(r.cell("Currency code"), whole.Currency)
	whole.Refund += reportedAmount(r.cell("Refunded Amount")).In(whole.Currency)
	if delivered != "" {
		goods := order.Returned{Listing: sku.Listing(item.listing)}
		goods.Quantity, quantityErr = strconv.ParseInt(quantity, 10, 64)
		goods.Time, goods.By, deliveredErr = reportedTime(delivered)
		if cmp.Or(quantityErr, deliveredErr) != nil {
			all.flaw = cmp.Or(all.flaw, fmt.Errorf("a return of order %.50q was left out: %.20q units were delivered on %.40q", id, quantity, delivered))
			return nil //nolint:nilerr // one row must not hold up the others
		}
		whole.Add(goods)
	}
	all.returns[key] = whole
	return nil
}

// reportedAmount also reads a decimal comma.
func reportedAmount(text string) platform.Decimal {
	last := strings.LastIndexAny(text, ".,")
	if last >= 0 && text[last] == ',' && len(text)-last <= len(",00") {
		return platform.Decimal(strings.NewReplacer(".", "", ",", ".").Replace(text))
	}
	return platform.Decimal(strings.ReplaceAll(text, ",", ""))
}

// reportedTime returns a moment, or the start and the end of a day.
func reportedTime(text string) (from, by time.Time, err error) {
	from, err = time.Parse(time.RFC3339, text)
	if err == nil {
		return from, time.Time{}, nil
	}
	date, _, _ := strings.Cut(text, " ")
	for _, layout := range []string{"2-Jan-2006", "2-Jan-06", time.DateOnly, "2006/01/02", "02.01.2006"} {
		from, err = time.Parse(layout, date)
		if err == nil {
			return from, from.Add(day), nil
		}
	}
	return from, by, err
}

// undelivered are the parcels that the carrier has brought back.
func (o amazonOrder) undelivered() (returns []order.Return) {
	listings := map[string]sku.Listing{}
	for _, item := range o.Items {
		listings[item.ID] = cmp.Or(item.Product.SKU, item.Product.ASIN)
	}
	for _, p := range o.Packages {
		if p.State.Detail != "RETURNED_TO_SELLER" {
			continue
		}
		r := order.Return{ID: order.ReturnID("package " + p.ID)}
		for _, packed := range p.Items {
			r.Add(order.Returned{Listing: listings[packed.ID], Quantity: packed.Quantity, Time: o.Updated})
		}
		returns = append(returns, r)
	}
	return returns
}
