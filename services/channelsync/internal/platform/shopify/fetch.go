package shopify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// horizon is how old an order may be for an app without allOrdersScope.
	horizon        = 60 * 24 * time.Hour
	allOrdersScope = "read_all_orders"
)

var errHidden = errors.New("Shopify does not show the order: it is older than 60 days and the app lacks the scope " + allOrdersScope + ", or it was deleted") //nolint:staticcheck // a name

type orderSearch struct {
	Search string `json:"search"`
	After  string `json:"after,omitzero"`
}

type orderPage struct {
	Orders *struct {
		Page  pageInfo                         `json:"pageInfo"`
		Nodes []platform.Lenient[shopifyOrder] `json:"nodes"`
	} `json:"orders"`
}

// isWhole is false if a failure has taken the page, or the id of one of its orders.
func (p orderPage) isWhole() bool {
	return p.Orders != nil && !slices.ContainsFunc(p.Orders.Nodes, func(node platform.Lenient[shopifyOrder]) bool { return node.Value.ID == "" })
}

func (p orderPage) next() string {
	if p.Orders.Page.More {
		return p.Orders.Page.Cursor
	}
	return ""
}

func (a *Adapter) Orders(ctx context.Context, window platform.Window) (platform.Page, error) {
	search := orderSearch{After: window.Token}
	search.Search = fmt.Sprintf("updated_at:>='%s' updated_at:<='%s'", window.From.UTC().Format(time.RFC3339), window.Until.UTC().Format(time.RFC3339))
	if window.OpenOnly {
		search.Search += " status:open"
	}
	var found orderPage
	troubles, err := a.query(ctx, "Orders", search, &found)
	if err != nil {
		return platform.Page{}, err
	}
	if found.Orders == nil || len(troubles) > 0 && !found.isWhole() {
		return a.oneByOne(ctx, search)
	}
	page := platform.Page{Next: found.next()}
	for i, node := range found.Orders.Nodes {
		s, err := a.complete(ctx, node.Value, cmp.Or(troubles.of(i, "orders", "nodes").flaw(), node.Err))
		if err != nil {
			return page, err
		}
		page.Orders = append(page.Orders, s)
	}
	page.Warning = cmp.Or(a.assignments.news(), a.tracking.news(), a.policies.news(), a.refunds.news(), a.returns.news())
	if i := slices.IndexFunc(troubles, problem.deniesLocation); i >= 0 {
		page.Warning = &platform.Denied{Scope: "the scope read_locations", Cause: troubles[i].Message}
	}
	return page, nil
}

// oneByOne reads a page that one of its orders has taken down.
func (a *Adapter) oneByOne(ctx context.Context, search orderSearch) (platform.Page, error) {
	var found orderPage
	err := a.call(ctx, "OrderIDs", search, &found)
	if err != nil || found.Orders == nil { // taking it for an empty page would move the cursor for good
		return platform.Page{}, cmp.Or(err, errors.New("the platform's answer has no list of orders"))
	}
	page := platform.Page{Next: found.next()}
	for _, node := range found.Orders.Nodes {
		s, err := a.Order(ctx, node.Value.ID)
		if err != nil {
			return page, err
		}
		page.Orders = append(page.Orders, s)
	}
	return page, nil
}

func (a *Adapter) Order(ctx context.Context, id order.ID) (order.Snapshot, error) {
	global, valid := globalID("Order", string(id))
	if !valid {
		return order.Snapshot{}, nil
	}
	var found struct {
		Order *platform.Lenient[shopifyOrder] `json:"order"`
	}
	flaw := a.more(ctx, "Order", global, "", &found)
	switch {
	case platform.StopsAll(flaw):
		return order.Snapshot{}, flaw
	case found.Order == nil && flaw == nil:
		return order.Snapshot{ID: id, Unreadable: errHidden, Hidden: true}, nil
	case found.Order == nil:
		return a.complete(ctx, shopifyOrder{ID: id}, flaw)
	}
	found.Order.Value.ID = id
	return a.complete(ctx, found.Order.Value, cmp.Or(flaw, found.Order.Err))
}

// complete asks for what does not come with an order. A failure is that order's flaw.
func (a *Adapter) complete(ctx context.Context, o shopifyOrder, flaw error) (order.Snapshot, error) {
	for _, step := range []func(context.Context, *shopifyOrder) error{a.completeLines, a.completeParcels, a.unpack} {
		err := step(ctx, &o)
		if platform.StopsAll(err) {
			return order.Snapshot{}, err
		}
		flaw = cmp.Or(flaw, err)
	}
	if flaw != nil && (o.Lines.Page.More || !o.hasEveryLine()) {
		o = a.bare(ctx, o)
	}
	a.readTracking(ctx, &o, flaw != nil)
	a.readAssignments(ctx, &o)
	s := o.snapshot()
	s.Unreadable = flaw
	if flaw == nil {
		s.Returns, s.AwaitsReturn = a.readReturns(ctx, o)
	}
	return s, nil
}

func (o shopifyOrder) hasEveryLine() bool {
	return len(o.Lines.Nodes) > 0 && !slices.ContainsFunc(o.Lines.Nodes, func(l lineItem) bool { return l.ID == "" })
}

func (a *Adapter) completeLines(ctx context.Context, o *shopifyOrder) (flaw error) {
	for o.Lines.Page.More && len(o.Lines.Nodes) <= maxLines {
		var found struct {
			Order struct {
				Lines lines `json:"lineItems"`
			} `json:"order"`
		}
		err := a.more(ctx, "MoreLines", o.globalID(), o.Lines.Page.Cursor, &found)
		if len(found.Order.Lines.Nodes) == 0 {
			return cmp.Or(err, errors.New("the platform's answer lacks some of its lines"))
		}
		flaw = cmp.Or(flaw, err)
		o.Lines.Page = found.Order.Lines.Page
		o.Lines.Nodes = append(o.Lines.Nodes, found.Order.Lines.Nodes...)
	}
	return flaw
}

func (*Adapter) Horizon() time.Duration { return horizon }

func (a *Adapter) CheckHorizon(ctx context.Context) error {
	access, err := a.Inspect(ctx)
	if err != nil || !lacks(access.Scopes, allOrdersScope) {
		return err
	}
	return &platform.Denied{Scope: "the scope " + allOrdersScope, Cause: "Shopify hides the orders that are older than 60 days"}
}
