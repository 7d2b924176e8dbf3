package blackbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/test/internal/rig"
)

type (
	// stock is units by SKU, in the warehouse east unless written "SKU@west".
	stock map[string]int64
	// lines is units by master SKU, or by listing if written "*listing".
	lines map[string]int64
	parts = lines
)

// shop is a seller with the warehouses east and west, and a channel that sells from east.
type shop struct {
	inv.InventoryServiceClient
	t          testing.TB
	ctx        context.Context
	deployment rig.Deployment
	node       *node
	mapping    *node
	channel    string
}

func newShop(t *testing.T, initial stock) *shop {
	t.Parallel()
	return newShopOn(t, sharedStack, initial)
}

// newShopAlone is for a test that is not parallel, since it keeps a core busy inside a transaction.
// Beside other tests that could take long enough for PostgreSQL to end it as idle.
func newShopAlone(t *testing.T) *shop { return newShopOn(t, sharedStack, nil) }

// newShopOn also audits the shop when the test ends.
func newShopOn(t *testing.T, stack *devstack.Stack, initial stock) *shop {
	s := &shop{t: t, ctx: context.WithoutCancel(t.Context()), channel: "shop", deployment: shopDeployment(t, stack)}
	s.mapping = startMapping(t, anyPort, s.deployment)
	s = s.replica()
	s.open(initial)
	auditor := *s
	t.Cleanup(auditor.wantBalancedAtLast)
	return s
}

// wantBalancedAtLast starts another instance of inventory if the test has left its own unusable.
func (s *shop) wantBalancedAtLast() {
	audit, err := s.Audit(s.ctx, &inv.AuditRequest{})
	if err != nil {
		s.replica().wantBalanced()
		return
	}
	equal(s.t, "audit differences", audit.GetDifferences(), nil)
}

func (s *shop) open(initial stock) {
	for _, id := range []string{"east", "west"} {
		ok(s.t, errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{
			Warehouse: &inv.Warehouse{Id: id, Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"},
		})))
	}
	s.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"east"}})
	for sku, units := range initial {
		ok(s.t, s.adjust(sku, units))
	}
}

// replica is the same shop through another instance of inventory.
func (s *shop) replica() *shop {
	other := *s
	other.node = startInventory(lasting{s.t, s.ctx}, anyPort, s.deployment, s.mapping.address)
	other.InventoryServiceClient = other.node.Inventory
	return &other
}

// lasting is a test whose context outlives it, for work in its clean-up.
type lasting struct {
	testing.TB
	ctx context.Context
}

func (l lasting) Context() context.Context { return l.ctx }

// in is the same shop for a subtest.
func (s *shop) in(t testing.TB) *shop {
	other := *s
	other.t = t
	return &other
}

// on is the same shop on another channel, which it sets up. It sells from east by default.
func (s *shop) on(channel *inv.Channel) *shop {
	if channel.WarehouseIds == nil {
		channel.WarehouseIds = []string{"east"}
	}
	ok(s.t, errOf(s.SetChannel(s.ctx, &inv.SetChannelRequest{Channel: channel})))
	other := *s
	other.channel = channel.GetId()
	return &other
}

func (s *shop) database() database { return openDatabase(s.t, s.deployment.DatabaseURL, "inventory") }

func place(name string) (warehouse, sku string) {
	if sku, warehouse, named := strings.Cut(name, "@"); named {
		return warehouse, sku
	}
	return "east", name
}

func (l lines) sorted() []string { return slices.Sorted(maps.Keys(l)) }

func (l lines) order() (messages []*inv.OrderLine) {
	for _, name := range l.sorted() {
		line := &inv.OrderLine{Item: &inv.OrderLine_Sku{Sku: name}, Quantity: l[name]}
		if listing, is := strings.CutPrefix(name, "*"); is {
			line.Item = &inv.OrderLine_ListingSku{ListingSku: listing}
		}
		messages = append(messages, line)
	}
	return messages
}

func (l lines) partial() (messages []*inv.PartialLine) {
	for _, name := range l.sorted() {
		item, warehouse, _ := strings.Cut(name, "@")
		line := &inv.PartialLine{Item: &inv.PartialLine_Sku{Sku: item}, Quantity: l[name], WarehouseId: warehouse}
		if listing, is := strings.CutPrefix(item, "*"); is {
			line.Item = &inv.PartialLine_ListingSku{ListingSku: listing}
		}
		messages = append(messages, line)
	}
	return messages
}

func (l lines) components() (messages []*mapping.Component) {
	for _, name := range l.sorted() {
		component := &mapping.Component{Part: &mapping.Component_Sku{Sku: name}, Quantity: l[name]}
		if listing, is := strings.CutPrefix(name, "*"); is {
			component.Part = &mapping.Component_Listing{Listing: &mapping.ListingKey{ListingSku: listing}}
		}
		messages = append(messages, component)
	}
	return messages
}

func (l lines) items() (messages []*mapping.Item) {
	for _, sku := range l.sorted() {
		messages = append(messages, &mapping.Item{Sku: sku, Quantity: l[sku]})
	}
	return messages
}

func with[R any](request *R, options []func(*R)) *R {
	for _, option := range options {
		option(request)
	}
	return request
}

func confirmed(r *inv.ReserveRequest)              { r.Confirmed = true }
func acceptShortfall(r *inv.ReserveRequest)        { r.AcceptShortfall = true }
func cumulative(r *inv.ShipReservationRequest)     { r.Cumulative = true }
func alreadyShipped(r *inv.ShipReservationRequest) { r.AlreadyShipped = true }

func ttl(d time.Duration) func(*inv.ReserveRequest) {
	return func(r *inv.ReserveRequest) { r.Expiry = &inv.ReserveRequest_Ttl{Ttl: durationpb.New(d)} }
}

func (s *shop) request(order string, l lines, options ...func(*inv.ReserveRequest)) *inv.ReserveRequest {
	return with(&inv.ReserveRequest{ChannelId: s.channel, OrderId: order, Lines: l.order()}, options)
}

func (s *shop) reserve(order string, l lines, options ...func(*inv.ReserveRequest)) error {
	return errOf(s.Reserve(s.ctx, s.request(order, l, options...)))
}

func (s *shop) confirm(order string) error {
	return errOf(s.ConfirmReservation(s.ctx, &inv.ConfirmReservationRequest{ChannelId: s.channel, OrderId: order}))
}

func (s *shop) amend(order string, version int64, l lines, options ...func(*inv.AmendReservationRequest)) error {
	return errOf(s.AmendReservation(s.ctx, with(&inv.AmendReservationRequest{ChannelId: s.channel, OrderId: order, SourceVersion: version, Lines: l.order()}, options)))
}

func (s *shop) release(order string, l lines) error {
	return errOf(s.ReleaseReservation(s.ctx, &inv.ReleaseReservationRequest{RequestId: rand.Text(), ChannelId: s.channel, OrderId: order, Lines: l.partial()}))
}

func (s *shop) ship(order string, l lines, options ...func(*inv.ShipReservationRequest)) error {
	return errOf(s.ShipReservation(s.ctx, with(&inv.ShipReservationRequest{RequestId: rand.Text(), ChannelId: s.channel, OrderId: order, Lines: l.partial()}, options)))
}

func (s *shop) takeBack(order string, good, damaged lines, options ...func(*inv.ReturnReservationRequest)) error {
	return errOf(s.ReturnReservation(s.ctx, with(&inv.ReturnReservationRequest{
		RequestId: rand.Text(), ChannelId: s.channel, OrderId: order, Lines: good.partial(), DamagedLines: damaged.partial(),
	}, options)))
}

func (s *shop) freeze(order string) error {
	return errOf(s.FreezeReservation(s.ctx, &inv.FreezeReservationRequest{RequestId: rand.Text(), ChannelId: s.channel, OrderId: order}))
}

func (s *shop) unfreeze(order string) error {
	return errOf(s.UnfreezeReservation(s.ctx, &inv.UnfreezeReservationRequest{RequestId: rand.Text(), ChannelId: s.channel, OrderId: order}))
}

func (s *shop) adjust(name string, delta int64, options ...func(*inv.AdjustStockRequest)) error {
	warehouse, sku := place(name)
	return errOf(s.AdjustStock(s.ctx, with(&inv.AdjustStockRequest{RequestId: rand.Text(), WarehouseId: warehouse, Sku: sku, Delta: delta}, options)))
}

func (s *shop) count(name string, counted int64, options ...func(*inv.CountStockRequest)) error {
	warehouse, sku := place(name)
	return errOf(s.CountStock(s.ctx, with(&inv.CountStockRequest{RequestId: rand.Text(), WarehouseId: warehouse, Sku: sku, Counted: &counted}, options)))
}

func (s *shop) allot(id, name string, quantity int64) error {
	warehouse, sku := place(name)
	return errOf(s.CreateAllotment(s.ctx, &inv.CreateAllotmentRequest{AllotmentId: id, WarehouseId: warehouse, Sku: sku, ChannelId: s.channel, Quantity: quantity}))
}

func (s *shop) endAllotment(id, name string) error {
	warehouse, sku := place(name)
	return errOf(s.EndAllotment(s.ctx, &inv.EndAllotmentRequest{AllotmentId: id, WarehouseId: warehouse, Sku: sku}))
}

func (s *shop) setListing(listing string, p parts, options ...func(*mapping.Listing)) error {
	return errOf(s.mapping.SKUMapping.SetListing(s.ctx, &mapping.SetListingRequest{
		Listing: with(&mapping.Listing{ChannelId: s.channel, ListingSku: listing, Components: p.components()}, options),
	}))
}

func (s *shop) list(listing string, p parts, options ...func(*mapping.Listing)) {
	s.t.Helper()
	ok(s.t, s.setListing(listing, p, options...))
}

func (s *shop) setKit(sku string, p parts) error {
	return errOf(s.mapping.SKUMapping.SetProduct(s.ctx, &mapping.SetProductRequest{Product: &mapping.Product{Sku: sku, Components: p.items()}}))
}

func (s *shop) stock(name string) *inv.Stock {
	s.t.Helper()
	warehouse, sku := place(name)
	return must(s.GetStock(s.ctx, &inv.GetStockRequest{WarehouseId: warehouse, Sku: sku}))(s.t).GetStock()
}

// figures is physical/reserved/available.
func figures(s *inv.Stock) string {
	return fmt.Sprintf("%d/%d/%d", s.GetPhysical(), s.GetReserved(), s.GetAvailable())
}

func (s *shop) wantStock(name, want string) {
	s.t.Helper()
	equal(s.t, "stock of "+name, figures(s.stock(name)), want)
}

func (s *shop) offered(name string, consistent bool) int64 {
	s.t.Helper()
	request := &inv.GetAvailabilityRequest{ChannelId: s.channel, Skus: []string{name}, Consistent: consistent}
	if listing, is := strings.CutPrefix(name, "*"); is {
		request.Skus, request.ListingSkus = nil, []string{listing}
	}
	return must(s.GetAvailability(s.ctx, request))(s.t).GetAvailabilities()[0].GetAvailable()
}

func (s *shop) wantOffered(name string, want int64) {
	s.t.Helper()
	equal(s.t, "availability of "+name, s.offered(name, true), want)
	equal(s.t, "storefront availability of "+name, s.offered(name, false), want)
}

func (s *shop) reservation(order string) *inv.Reservation {
	s.t.Helper()
	return must(s.GetReservation(s.ctx, &inv.GetReservationRequest{ChannelId: s.channel, OrderId: order}))(s.t).GetReservation()
}

func (s *shop) state(order string) string {
	s.t.Helper()
	return strings.TrimPrefix(s.reservation(order).GetState().String(), "RESERVATION_STATE_")
}

func (s *shop) wantState(order, want string) {
	s.t.Helper()
	equal(s.t, "state of "+order, s.state(order), want)
}

func (s *shop) awaitState(order, want string) {
	s.t.Helper()
	eventually(s.t, order+" is "+want, func() bool { return s.state(order) == want })
}

// expired places a hold and lets it run out.
func (s *shop) expired(order string, l lines) {
	s.t.Helper()
	ok(s.t, s.reserve(order, l, ttl(time.Millisecond)))
	s.awaitState(order, "EXPIRED")
}

// events reads the feed from a cursor up to its head.
func (s *shop) events(after int64) (events []*inv.Event, err error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	stream, err := s.WatchEvents(ctx, &inv.WatchEventsRequest{AfterSequence: after})
	for err == nil {
		var message *inv.WatchEventsResponse
		if message, err = stream.Recv(); message.GetEvent() == nil {
			break
		}
		events = append(events, message.GetEvent())
	}
	return events, err
}

// history is the causes of an order's events.
func (s *shop) history(order string) string {
	var causes []string
	for _, event := range must(s.events(0))(s.t) {
		if change := event.GetReservationChanged(); change.GetReservation().GetOrderId() == order {
			causes = append(causes, strings.TrimPrefix(change.GetCause().String(), "CAUSE_"))
		}
	}
	return strings.Join(causes, " ")
}

func (s *shop) head() int64 {
	return must(s.ListStock(s.ctx, &inv.ListStockRequest{PageSize: 1}))(s.t).GetAsOfSequence()
}

func (s *shop) wantBalanced() {
	s.t.Helper()
	equal(s.t, "audit differences", must(s.Audit(s.ctx, &inv.AuditRequest{}))(s.t).GetDifferences(), nil)
}
