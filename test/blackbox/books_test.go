package blackbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

// books is a shop with reconciliation, and a simulated order system.
type books struct {
	rec.ReconciliationServiceClient
	*shop
	voyage                      *voyage
	system                      *sandbox.OrderSystem
	address, orderSystemAddress string
}

func newBooks(t *testing.T, initial stock) *books {
	b := newShop(t, initial).books()
	return b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
}

// books has no reconciliation service yet.
func (s *shop) books() *books {
	b := &books{shop: s.on(&inv.Channel{Id: s.deployment.Name}), system: new(sandbox.OrderSystem)} // the channel is in workflows' ids
	b.orderSystemAddress = startNode(s.t, anyPort, client.Addresses{}, b.system.Open).address
	return b
}

// withTransfers must come before start.
func (b *books) withTransfers() *books {
	b.voyage = b.shop.voyage(nil).replica()
	return b
}

func (b *books) start(outside reconciliation.Outside) *books {
	return b.startThrough(b.node.address, outside)
}

func (b *books) startThrough(inventory string, outside reconciliation.Outside) *books {
	d, others := b.deployment, client.Addresses{SKUMapping: b.mapping.address, Inventory: inventory}
	if b.voyage != nil {
		others.Transfer = b.voyage.address
	}
	return b.at(startNode(b.t, anyPort, others, opener(reconciliation.Open, reconciliation.Config{
		DatabaseURL: d.DatabaseURL, Outside: outside, Temporal: durable.Config{Address: d.TemporalAddress, Namespace: "default", Prefix: d.Name},
	})).address)
}

func (b *books) at(address string) *books {
	other := *b
	other.address, other.ReconciliationServiceClient = address, connect(b.t, address).Reconciliation
	return &other
}

// policy replaces the whole policy.
func (b *books) policy(p *rec.Policy) {
	must(b.SetPolicy(b.ctx, &rec.SetPolicyRequest{Policy: p, UpdateMask: maskOf("*")}))(b.t)
}

// promptly is the policy that waits neither for stock nor for a person.
func (b *books) promptly() *rec.Policy {
	return &rec.Policy{Refund: rec.Mode_MODE_AUTOMATIC, GracePeriod: durationpb.New(0), Coupons: map[string]*commonv1.Money{b.channel: {Amount: 300, Currency: "USD"}}}
}

const price = 1499

// event is for one mug at its price, and happens now.
func (b *books) event(kind rec.EventType, order string, options ...func(*rec.OrderEvent)) *rec.OrderEvent {
	return with(&rec.OrderEvent{
		EventId: rand.Text(), EventType: kind, ChannelId: b.channel, OrderId: order, OccurTime: timestamppb.Now(),
		Item: &rec.OrderEvent_Sku{Sku: "MUG"}, Quantity: 1, Amount: new(int64(price)), Currency: "USD",
	}, options)
}

const (
	created   = rec.EventType_EVENT_TYPE_ORDER_CREATED
	paid      = rec.EventType_EVENT_TYPE_ORDER_PAID
	cancelled = rec.EventType_EVENT_TYPE_ORDER_CANCELLED
	refunded  = rec.EventType_EVENT_TYPE_REFUNDED
)

func amount(n int64) func(*rec.OrderEvent)   { return func(e *rec.OrderEvent) { e.Amount = &n } }
func quantity(n int64) func(*rec.OrderEvent) { return func(e *rec.OrderEvent) { e.Quantity = n } }
func reference(r string) func(*rec.OrderEvent) {
	return func(e *rec.OrderEvent) { e.PaymentReference = r }
}
func occurred(at time.Time) func(*rec.OrderEvent) {
	return func(e *rec.OrderEvent) { e.OccurTime = timestamppb.New(at) }
}

func (b *books) ingest(events ...*rec.OrderEvent) *rec.IngestEventsResponse {
	b.t.Helper()
	return must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: "orders", Events: events}))(b.t)
}

// declare has the source say that it has sent everything, for some time to come.
func (b *books) declare(ahead time.Duration) {
	must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: "orders", Watermark: timestamppb.New(time.Now().Add(ahead))}))(b.t)
}

// sell has each order made, paid and reserved for one mug, whatever the stock.
func (b *books) sell(orders ...string) {
	for _, order := range orders {
		b.ingest(b.event(created, order), b.event(paid, order))
		ok(b.t, b.reserve(order, lines{"MUG": 1}, confirmed, acceptShortfall))
	}
}

// findings has "KIND order" for each one in a state, sorted.
func (b *books) findings(state rec.FindingState) string {
	var found []string
	for _, f := range must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{State: state, PageSize: 1000}))(b.t).GetFindings() {
		found = append(found, strings.TrimSpace(short(f.GetKind(), "FINDING_KIND_")+" "+f.GetOrderId()))
	}
	return strings.Join(slices.Sorted(slices.Values(found)), ", ")
}

// becomes waits until read gives want.
func becomes(t testing.TB, what string, read func() string, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	got := read()
	for ; got != want && ctx.Err() == nil; got = read() {
		time.Sleep(25 * time.Millisecond)
	}
	equal(t, what, got, want)
}

func (b *books) awaitFindings(want string) {
	b.t.Helper()
	becomes(b.t, "open findings", func() string { return b.findings(rec.FindingState_FINDING_STATE_OPEN) }, want)
}

func (b *books) tickets(order string) []*rec.Ticket {
	return must(b.ListTickets(b.ctx, &rec.ListTicketsRequest{OrderId: order}))(b.t).GetTickets()
}

// awaitTickets takes "order STATE" for each ticket, sorted.
func (b *books) awaitTickets(want string) {
	b.t.Helper()
	becomes(b.t, "tickets", func() string {
		var all []string
		for _, t := range b.tickets("") {
			all = append(all, strings.TrimSpace(fmt.Sprint(t.GetOrderId(), " ", short(t.GetState(), "TICKET_STATE_"))))
		}
		return strings.Join(slices.Sorted(slices.Values(all)), ", ")
	}, want)
}

func (b *books) approve(order string) error {
	return errOf(b.ApproveTicket(b.ctx, &rec.ApproveTicketRequest{RequestId: rand.Text(), TicketId: b.tickets(order)[0].GetId()}))
}

func (b *books) changePlan(order string, plan rec.Plan) error {
	return errOf(b.ChangePlan(b.ctx, &rec.ChangePlanRequest{RequestId: rand.Text(), TicketId: b.tickets(order)[0].GetId(), Plan: plan}))
}

// awaitActions takes all that the order system has done to an order.
func (b *books) awaitActions(order, want string) {
	b.t.Helper()
	becomes(b.t, "actions on "+order, func() string { return strings.Join(b.system.Actions(b.channel, order), ", ") }, want)
}

const compensated = "freeze, cancel, refund 14.99 USD, coupon 3.00 USD"
