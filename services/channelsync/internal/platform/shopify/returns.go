package shopify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// Shopify tells of returned goods in two ways: a refund restocks them, or a return disposes of them.
// A return that has a refund tells in both.

type (
	reference struct {
		ID string `json:"id"`
	}
	refundLines struct {
		Page  pageInfo `json:"pageInfo"`
		Nodes []struct {
			Quantity int64       `json:"quantity"`
			Restock  string      `json:"restockType"`
			Location locationRef `json:"location"`
			Line     reference   `json:"lineItem"`
		} `json:"nodes"`
	}
	refund struct {
		ID    string      `json:"id"`
		Time  time.Time   `json:"createdAt"`
		Lines refundLines `json:"refundLineItems"`
	}
	returnedLine struct {
		Total   int64 `json:"totalQuantity"`
		Shipped struct {
			Line reference `json:"lineItem"`
		} `json:"fulfillmentLineItem"`
		Dispositions []struct {
			Type     string      `json:"type"`
			Quantity int64       `json:"quantity"`
			Time     time.Time   `json:"createdAt"`
			Location locationRef `json:"location"`
		} `json:"dispositions"`
	}
	returnedLines struct {
		Page  pageInfo       `json:"pageInfo"`
		Nodes []returnedLine `json:"nodes"`
	}
	shopifyReturn struct {
		ID      string `json:"id"`
		Status  string `json:"status"`
		Refunds struct {
			Nodes []reference `json:"nodes"`
		} `json:"refunds"`
		Parts struct {
			Nodes []struct {
				ID    string        `json:"id"`
				Lines returnedLines `json:"lineItems"`
			} `json:"nodes"`
		} `json:"reverseFulfillmentOrders"`
	}
)

// returnID is such as "Refund/123".
func returnID(globalID string) order.ReturnID {
	return order.ReturnID(strings.TrimPrefix(globalID, "gid://shopify/"))
}

// listings has the name of each line that may take stock, by its id.
func (o shopifyOrder) listings() map[string]sku.Listing {
	names := map[string]sku.Listing{}
	for _, item := range o.Lines.Nodes {
		switch {
		case item.mayBeGoods():
			names[item.ID] = item.SKU
		case item.lacksSKU() && item.variant != "":
			names[item.ID] = variation.Shopify(item.variant)
		}
	}
	return names
}

// refundedAfterShipping counts, by line id, the units that have shipped and are no longer current.
func (o shopifyOrder) refundedAfterShipping() map[string]int64 {
	units := map[string]int64{}
	for _, item := range o.Lines.Nodes {
		line := item.line("", 0, o.parcels[item.ID])
		units[item.ID] = line.Quantity - item.Current
	}
	return units
}

// returns has the goods that have come back.
func (o shopifyOrder) returns(refunds []refund, returns []shopifyReturn) []order.Return {
	names := o.listings()
	all := o.restocks(refunds, names)
	for _, r := range returns {
		whole := order.Return{ID: returnID(r.ID)}
		for _, linked := range r.Refunds.Nodes {
			whole.Covers = append(whole.Covers, returnID(linked.ID))
		}
		var byRefunds []order.Returned
		for _, restock := range all {
			if slices.Contains(whole.Covers, restock.ID) {
				byRefunds = append(byRefunds, restock.Goods...)
			}
		}
		for _, goods := range withRestocks(r.disposed(names), byRefunds) {
			whole.Add(goods)
		}
		all = append(all, whole)
	}
	return all
}

// restocks leaves out CANCEL, whose units never left, and NO_RESTOCK, which does not say that any came back.
// LEGACY_RESTOCK is either a return or a cancellation.
func (o shopifyOrder) restocks(refunds []refund, names map[string]sku.Listing) (all []order.Return) {
	unexplained := o.refundedAfterShipping()
	for _, r := range refunds {
		for _, line := range r.Lines.Nodes {
			if line.Restock == "RETURN" {
				unexplained[line.Line.ID] -= line.Quantity
			}
		}
	}
	for _, r := range refunds {
		whole := order.Return{ID: returnID(r.ID)}
		for _, line := range r.Lines.Nodes {
			goods := order.Returned{Listing: names[line.Line.ID], Restocked: true, Location: line.Location.number(), Time: r.Time}
			switch line.Restock {
			case "RETURN":
				goods.Quantity = line.Quantity
			case "LEGACY_RESTOCK":
				goods.Quantity = max(0, min(line.Quantity, unexplained[line.Line.ID]))
				unexplained[line.Line.ID] -= goods.Quantity
			}
			if goods.Listing != "" {
				whole.Add(goods)
			}
		}
		all = append(all, whole)
	}
	return all
}

// disposed has the units that a location has had in its hands.
func (r shopifyReturn) disposed(names map[string]sku.Listing) (all []order.Returned) {
	for _, part := range r.Parts.Nodes {
		for _, line := range part.Lines.Nodes {
			if name := names[line.Shipped.Line.ID]; name != "" {
				all = append(all, line.disposed(name)...)
			}
		}
	}
	return all
}

// disposed counts a unit once, though it may have been disposed of again after processing.
func (l returnedLine) disposed(name sku.Listing) (all []order.Returned) {
	rest := l.Total
	for _, kind := range []string{"RESTOCKED", "MISSING", "NOT_RESTOCKED", "PROCESSING_REQUIRED"} {
		for _, d := range l.Dispositions {
			if d.Type != kind {
				continue
			}
			units := d.Quantity
			if l.Total > 0 {
				units = min(units, rest)
			}
			rest -= units
			if kind != "MISSING" {
				all = append(all, order.Returned{Listing: name, Quantity: units, Restocked: kind == "RESTOCKED", Location: d.Location.number(), Time: d.Time})
			}
		}
	}
	return all
}

// withRestocks adds what a return's refunds have restocked beyond its dispositions: first of the units that those left unsold.
func withRestocks(disposed, byRefunds []order.Returned) []order.Returned {
	restocked := order.Units{}
	for _, goods := range disposed {
		if goods.Restocked {
			restocked[goods.Listing] += goods.Quantity
		}
	}
	var added []order.Returned
	for _, goods := range byRefunds {
		known := min(goods.Quantity, restocked[goods.Listing])
		restocked[goods.Listing] -= known
		goods.Quantity -= known
		added = append(added, goods)
		rest := goods.Quantity
		for i, waiting := range disposed {
			if waiting.Listing == goods.Listing && !waiting.Restocked {
				disposed[i].Quantity -= min(rest, waiting.Quantity)
				rest -= min(rest, waiting.Quantity)
			}
		}
	}
	all := slices.Concat(disposed, added)
	slices.SortStableFunc(all, func(a, b order.Returned) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Listing, b.Listing))
	})
	return all
}
