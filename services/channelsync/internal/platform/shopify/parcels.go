package shopify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// firstParcels is how many come with an order.
const firstParcels = 10

type fulfilment struct {
	ID       string      `json:"id"`
	Time     time.Time   `json:"createdAt"`
	Status   string      `json:"status"`
	Location locationRef `json:"location"`
}

func (f fulfilment) parcel(units int64) order.Parcel {
	return order.Parcel{Time: f.Time, Quantity: units, Location: f.Location.number()}
}

// completeParcels asks again for a list that may have been cut short, since it has no pages.
func (a *Adapter) completeParcels(ctx context.Context, o *shopifyOrder) error {
	if len(o.Fulfilments) < firstParcels {
		return nil
	}
	var found struct {
		Order shopifyOrder `json:"order"`
	}
	err := a.more(ctx, "Parcels", o.globalID(), "", &found)
	if len(found.Order.Fulfilments) > len(o.Fulfilments) {
		o.Fulfilments = found.Order.Fulfilments
	}
	return err
}

// unpack asks what each parcel held, unless the lines tell: with one parcel, and nothing refunded.
func (a *Adapter) unpack(ctx context.Context, o *shopifyOrder) error {
	cancelled := slices.DeleteFunc(slices.Clone(o.Fulfilments), func(f fulfilment) bool { return f.Status != "CANCELLED" })
	o.Fulfilments = slices.DeleteFunc(o.Fulfilments, func(f fulfilment) bool { return f.Status != "SUCCESS" })
	o.parcels, o.undone = map[string][]order.Parcel{}, map[string][]order.Parcel{}
	for _, f := range cancelled {
		err := a.unpackOne(ctx, f, o.undone)
		if err != nil {
			return err
		}
	}
	if len(o.Fulfilments) == 1 && !slices.ContainsFunc(o.Lines.Nodes, func(l lineItem) bool { return l.Current < l.Quantity }) {
		for _, item := range o.Lines.Nodes {
			o.parcels[item.ID] = []order.Parcel{o.Fulfilments[0].parcel(max(0, item.Current-item.Open))}
		}
		return nil
	}
	for _, f := range o.Fulfilments {
		err := a.unpackOne(ctx, f, o.parcels)
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Adapter) unpackOne(ctx context.Context, f fulfilment, byLine map[string][]order.Parcel) error {
	for page, read := (pageInfo{More: true}), 0; page.More && read <= maxLines; read += 100 {
		var found struct {
			Parcel *struct {
				Lines struct {
					Page  pageInfo `json:"pageInfo"`
					Nodes []struct {
						Quantity int64    `json:"quantity"`
						Line     lineItem `json:"lineItem"`
					} `json:"nodes"`
				} `json:"fulfillmentLineItems"`
			} `json:"fulfillment"`
		}
		err := a.more(ctx, "Parcel", f.ID, page.Cursor, &found)
		if err != nil || found.Parcel == nil {
			return cmp.Or(err, errors.New("the platform's answer lacks one of its parcels"))
		}
		page = found.Parcel.Lines.Page
		for _, packed := range found.Parcel.Lines.Nodes {
			byLine[packed.Line.ID] = append(byLine[packed.Line.ID], f.parcel(packed.Quantity))
		}
	}
	return nil
}
