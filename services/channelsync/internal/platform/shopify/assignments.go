package shopify

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

const (
	assignmentScope = "read_merchant_managed_fulfillment_orders"
	// maxAssignmentPages bounds the fulfilment orders of one order, which come four to a page.
	maxAssignmentPages = 25
	// rememberFor covers the overlap of two polls, which meet the same order again.
	rememberFor = 30 * time.Second
)

type locationRef struct {
	ID string `json:"id"`
}

// number is the form in which webhooks have a location too.
func (l locationRef) number() listing.LocationID {
	return listing.LocationID(strings.TrimPrefix(l.ID, "gid://shopify/Location/"))
}

type assignedLines struct {
	Page  pageInfo `json:"pageInfo"`
	Nodes []struct {
		Open int64    `json:"remainingQuantity"`
		Line lineItem `json:"lineItem"`
	} `json:"nodes"`
}

// fulfilmentOrder is the part of an order that Shopify has given to one location to ship.
type fulfilmentOrder struct {
	ID       string `json:"id"`
	Status   string `json:"status"`
	Assigned struct {
		Location locationRef `json:"location"`
	} `json:"assignedLocation"`
	Lines assignedLines `json:"lineItems"`
}

// assigned is where the open units of each line are, by its id.
type assigned map[string][]order.Portion

// readAssignments is a query of its own, since a denial of fulfilment orders would take their whole page.
func (a *Adapter) readAssignments(ctx context.Context, o *shopifyOrder) {
	isOpen := slices.ContainsFunc(o.Lines.Nodes, func(l lineItem) bool { return l.Open > 0 && l.mayBeGoods() })
	if !isOpen || !o.Cancelled.IsZero() {
		return
	}
	o.assigned = a.recent.recall(o)
	if o.assigned != nil || a.assignments.isPaused() {
		return
	}
	found, err := a.askAssignments(ctx, o.globalID())
	a.assignments.ended(err, "read where orders are to ship from", assignmentScope)
	if err == nil {
		o.assigned = found
		a.recent.remember(o)
	}
}

func (a *Adapter) askAssignments(ctx context.Context, id string) (assigned, error) {
	byLine, page := assigned{}, pageInfo{More: true}
	for read := 0; page.More && read < maxAssignmentPages; read++ {
		var found struct {
			Order struct {
				Parts struct {
					Page  pageInfo          `json:"pageInfo"`
					Nodes []fulfilmentOrder `json:"nodes"`
				} `json:"fulfillmentOrders"`
			} `json:"order"`
		}
		err := a.more(ctx, "Assignments", id, page.Cursor, &found)
		if err != nil {
			return nil, err
		}
		page = found.Order.Parts.Page
		for _, part := range found.Order.Parts.Nodes {
			err = a.addAssigned(ctx, part, byLine)
			if err != nil {
				return nil, err
			}
		}
	}
	return byLine, nil
}

func (a *Adapter) addAssigned(ctx context.Context, part fulfilmentOrder, byLine assigned) error {
	at := part.Assigned.Location.number()
	if at == "" || part.Status == "CANCELLED" || part.Status == "CLOSED" {
		return nil
	}
	for lines, read := part.Lines, 0; len(lines.Nodes) > 0; {
		for _, line := range lines.Nodes {
			byLine[line.Line.ID] = append(byLine[line.Line.ID], order.Portion{Location: at, Quantity: line.Open})
		}
		read += len(lines.Nodes)
		if !lines.Page.More || read > maxLines {
			break
		}
		var found struct {
			Part fulfilmentOrder `json:"fulfillmentOrder"`
		}
		err := a.more(ctx, "MoreAssigned", part.ID, lines.Page.Cursor, &found)
		if err != nil {
			return err
		}
		lines = found.Part.Lines
	}
	return nil
}

// withParcels is all that each location has of a line, shipped or not. It is nil if no open unit is assigned.
func withParcels(open []order.Portion, parcels []order.Parcel) (all []order.Portion) {
	if len(open) == 0 {
		return nil
	}
	for _, parcel := range parcels {
		if parcel.Location != "" && parcel.Quantity > 0 {
			all = append(all, order.Portion{Location: parcel.Location, Quantity: parcel.Quantity})
		}
	}
	return append(all, open...)
}

// recentAssignments spares a query for an order that has not changed since it was last met.
type recentAssignments struct {
	mu     sync.Mutex
	byID   map[order.ID]recentAssignment
	pruned time.Time
}

type recentAssignment struct {
	updated, read time.Time
	assigned      assigned
}

func (r *recentAssignments) recall(o *shopifyOrder) assigned {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.byID[o.ID]
	if !known.updated.Equal(o.Updated) || time.Since(known.read) > rememberFor {
		return nil
	}
	return known.assigned
}

// remember passes over an order that Shopify has yet to route, or that can change again within the same second.
func (r *recentAssignments) remember(o *shopifyOrder) {
	if len(o.assigned) == 0 || time.Since(o.Updated) < time.Second {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID == nil {
		r.byID = map[order.ID]recentAssignment{}
	}
	if time.Since(r.pruned) > rememberFor {
		maps.DeleteFunc(r.byID, func(_ order.ID, known recentAssignment) bool { return time.Since(known.read) > rememberFor })
		r.pruned = time.Now()
	}
	r.byID[o.ID] = recentAssignment{updated: o.Updated, read: time.Now(), assigned: o.assigned}
}
