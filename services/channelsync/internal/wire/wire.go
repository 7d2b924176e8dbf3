// Package wire turns channel sync's own types into messages.
package wire

import (
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

var states = enum.Map[order.State, channelsyncv1.OrderState]()

func Order(channel listing.ChannelID, o order.Order) *channelsyncv1.Order {
	m := &channelsyncv1.Order{
		ChannelId: string(channel), OrderId: string(o.ID), State: states.Proto(o.State()),
		OrderTime: stamp.Proto(o.Created), UpdateTime: stamp.Proto(o.Updated), WaitingFor: o.Waiting, Returns: returns(o.Returns),
	}
	for _, line := range o.Lines {
		m.Lines = append(m.Lines, &channelsyncv1.Order_Line{
			ListingSku: string(line.Listing), Quantity: line.Quantity, Shipped: line.Shipped, ShippedBeforeCutOver: line.Before, PlatformFulfilled: line.PlatformFulfilled,
			Parts: parts(o.Parts(line)),
		})
	}
	for _, name := range o.Unmapped {
		m.UnmappedListingSkus = append(m.UnmappedListingSkus, string(name))
	}
	return m
}

func parts(all []order.Part) (located []*channelsyncv1.Order_Part) {
	for _, part := range all {
		if part.Location != "" {
			located = append(located, &channelsyncv1.Order_Part{LocationId: string(part.Location), Quantity: part.Quantity, Shipped: part.Shipped, Unlisted: part.Unlisted})
		}
	}
	return located
}

func Figures(l *listing.Listing) *channelsyncv1.ListingFigures {
	m := &channelsyncv1.ListingFigures{
		ListingSku: string(l.SKU), Gone: l.Gone, UnsentTime: stamp.Proto(l.Unsent), WaitsForOrders: !l.Raise.IsZero(), Error: l.Error, DriftTime: stamp.Proto(l.Drifted),
		Change: Changes.Proto(l.Change()), ExposedUnits: l.Exposure(), PlatformFulfilled: l.PlatformFulfilled, UnlimitedCause: l.Unlimited().Cause(),
	}
	for _, s := range l.Slots {
		if s.Unmanaged() {
			m.UnmanagedFigures = append(m.UnmanagedFigures, unmanagedFigure(s))
		}
	}
	for _, f := range l.Figures {
		figure := &channelsyncv1.Figure{LocationId: string(f.Location), ItemId: itemID(l, f), Wanted: f.Wanted, Floor: f.Floor, SoldWithoutOrder: f.WithoutOrder}
		if f.Share != nil {
			figure.SharedUnits = &f.Available
		}
		if f.Known {
			figure.Shown = &f.Shown
		}
		m.Figures = append(m.Figures, figure)
	}
	return m
}
