package blackbox

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

func (i *installation) books(channel string) *books {
	return &books{ReconciliationServiceClient: i.Reconciliation, shop: i.shopOn(channel), system: &i.orderSystem.OrderSystem}
}

// findingsOn has "KIND order" for each open finding of the channel, oldest first.
func (b *books) findingsOn() string {
	var found []string
	for _, f := range must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{ChannelId: b.channel, State: rec.FindingState_FINDING_STATE_OPEN}))(b.t).GetFindings() {
		found = append(found, short(f.GetKind(), "FINDING_KIND_")+" "+f.GetOrderId())
	}
	return strings.Join(found, ", ")
}

func beginFindings(old *installation) func(*installation) {
	old.shop.on(&inv.Channel{Id: "ledgers"})
	t, b := old.t, old.books("ledgers")
	must(b.SetSource(b.ctx, &rec.SetSourceRequest{Source: &rec.Source{Id: "orders", DefaultCurrency: "USD", SilentAfter: durationpb.New(24 * time.Hour)}}))(t)
	must(b.SetPrice(b.ctx, &rec.SetPriceRequest{
		ChannelId: b.channel, Item: &rec.SetPriceRequest_Sku{Sku: "MUG"}, Price: &commonv1.Money{Amount: price, Currency: "USD"}, StartTime: timestamppb.New(time.Now().Add(-time.Hour)),
	}))(t)
	ok(t, b.adjust("MUG", 10))
	payment := b.event(paid, "underpaid", amount(1000), reference("first"))
	ok(t, b.reserve("underpaid", lines{"MUG": 1}, confirmed))
	b.ingest(b.event(created, "underpaid"), payment)
	b.ingest(b.event(paid, "dead letter", func(e *rec.OrderEvent) { e.Currency = "?" }))
	becomes(t, "findings", b.findingsOn, "AMOUNT_MISMATCH underpaid")

	old.compare(&rec.ListSourcesRequest{}, &rec.ListDeadLettersRequest{}, &rec.ListFindingsRequest{ChannelId: b.channel})

	return func(now *installation) {
		t, b := now.t, now.books("ledgers")
		equal(t, "repeated events", b.ingest(payment).GetRepeated(), 1)
		b.ingest(b.event(paid, "underpaid", amount(price-1000), reference("second")))
		ok(t, b.reserve("cheap", lines{"MUG": 1}, confirmed))
		b.ingest(b.event(created, "cheap", amount(1)), b.event(paid, "cheap", amount(1)))
		becomes(t, "findings", b.findingsOn, "PRICE_MISMATCH cheap")
	}
}

// ticketCase is an order whose compensation is at some step when the upgrade comes. Its one unit,
// of a SKU named after it, has gone missing.
type ticketCase struct {
	order string
	// The order system does hangs but never answers, and refuses refuses, until after the upgrade.
	hangs, refuses string
	// before takes it from NEEDS_APPROVAL to stoppedAt, and after from there to endsAt.
	before, after     []ticketMove
	stoppedAt, endsAt string
}

type ticketMove func(b *books, order string) error

var (
	approves ticketMove = (*books).approve
	restocks ticketMove = func(b *books, order string) error { return b.adjust(order, 1) }
	cancels  ticketMove = func(b *books, order string) error {
		b.ingest(b.event(cancelled, order, wholeOrder))
		return nil
	}
	dismisses ticketMove = func(b *books, order string) error {
		return errOf(b.DismissTicket(b.ctx, &rec.DismissTicketRequest{RequestId: rand.Text(), TicketId: b.tickets(order)[0].GetId(), Note: "our best customer"}))
	}
)

func freezesForReview(b *books, order string) error { return b.freeze(order) }

// endsReview finds the order still frozen once compensation has let it go.
func endsReview(b *books, order string) error {
	b.awaitActions(order, "freeze, unfreeze")
	wantReason(b.t, b.ship(order, nil), "RESERVATION_FROZEN")
	ok(b.t, b.unfreeze(order))
	return b.ship(order, nil)
}

func wholeOrder(e *rec.OrderEvent) { e.Item, e.Quantity, e.Amount = nil, 0, nil }

func plans(plan rec.Plan) ticketMove {
	return func(b *books, order string) error { return b.changePlan(order, plan) }
}

const (
	endsCompensated = "NEEDS_REVIEW: " + compensated
	endsSpared      = "NEEDS_REVIEW: freeze, unfreeze"
)

var ticketCases = []ticketCase{
	{order: "to-approve", stoppedAt: "NEEDS_APPROVAL: freeze", after: []ticketMove{approves}, endsAt: endsCompensated},
	{order: "to-spare", stoppedAt: "NEEDS_APPROVAL: freeze", after: []ticketMove{restocks}, endsAt: endsSpared},
	{order: "to-cancel", stoppedAt: "NEEDS_APPROVAL: freeze", after: []ticketMove{cancels}, endsAt: "NEEDS_REVIEW: freeze"},
	{order: "reviewed", before: []ticketMove{freezesForReview}, stoppedAt: "NEEDS_APPROVAL: freeze", after: []ticketMove{restocks, endsReview}, endsAt: endsSpared},
	{order: "late", before: []ticketMove{plans(rec.Plan_PLAN_LATE_SHIPMENT)}, stoppedAt: "IN_PROGRESS: freeze", after: []ticketMove{restocks}, endsAt: endsSpared},
	{order: "exchanged", before: []ticketMove{plans(rec.Plan_PLAN_EXCHANGE)}, stoppedAt: "NEEDS_ACTION: freeze", after: []ticketMove{approves}, endsAt: "APPROVED: freeze"},
	{order: "dismissed", before: []ticketMove{dismisses}, stoppedAt: "DISMISSED: freeze, unfreeze", endsAt: "DISMISSED: freeze, unfreeze"},
	{order: "to-review", before: []ticketMove{approves}, stoppedAt: endsCompensated, after: []ticketMove{approves}, endsAt: "APPROVED: " + compensated},
	{order: "refused", refuses: "RefundOrder", before: []ticketMove{approves}, stoppedAt: "NEEDS_ACTION: freeze, cancel", after: []ticketMove{approves}, endsAt: endsCompensated},

	// These have a workflow running.
	{order: "freezing", hangs: "FreezeOrder", stoppedAt: "IN_PROGRESS: freeze", endsAt: "NEEDS_APPROVAL: freeze"},
	{order: "cancelling", hangs: "CancelOrder", before: []ticketMove{approves}, stoppedAt: "IN_PROGRESS: freeze, cancel", endsAt: endsCompensated},
	{order: "refunding", hangs: "RefundOrder", before: []ticketMove{approves}, stoppedAt: "IN_PROGRESS: freeze, cancel, refund 14.99 USD", endsAt: endsCompensated},
	{order: "couponing", hangs: "IssueCoupon", before: []ticketMove{approves}, stoppedAt: "IN_PROGRESS: " + compensated, endsAt: endsCompensated},
	{order: "unfreezing", hangs: "UnfreezeOrder", before: []ticketMove{restocks}, stoppedAt: "IN_PROGRESS: freeze, unfreeze", endsAt: endsSpared},
}

// awaitTicket takes the state of an order's first ticket, and all that the order system has done to it.
func (b *books) awaitTicket(order, want string) {
	b.t.Helper()
	becomes(b.t, "the ticket of "+order, func() string {
		tickets := b.tickets(order)
		if len(tickets) == 0 {
			return "none"
		}
		return short(tickets[0].GetState(), "TICKET_STATE_") + ": " + strings.Join(b.system.Actions(b.channel, order), ", ")
	}, want)
}

// payTooLate leaves a ticket that waits for approval, and has no stock to release.
func payTooLate(b *books, order string) {
	ok(b.t, b.adjust(order, 1))
	b.ingest(b.event(created, order, func(e *rec.OrderEvent) { e.Item = &rec.OrderEvent_Sku{Sku: order} }))
	b.expired(order, lines{order: 1})
	ok(b.t, b.count(order, 0))
	b.ingest(b.event(paid, order, wholeOrder, amount(price)))
	wantReason(b.t, b.confirm(order), "RESERVATION_ENDED")
	b.awaitTicket(order, "NEEDS_APPROVAL: ")
}

func beginTickets(old *installation) func(*installation) {
	old.shop.on(&inv.Channel{Id: "short"})
	t, b := old.t, old.books("short")
	b.policy(&rec.Policy{
		Refund: rec.Mode_MODE_APPROVAL, GracePeriod: durationpb.New(time.Hour), MaxOrdersPerHour: new(int32(7)),
		Coupons:    map[string]*commonv1.Money{b.channel: {Amount: 300, Currency: "USD"}},
		Promotions: []*rec.Promotion{{ChannelId: b.channel, StartTime: timestamppb.Now(), EndTime: nextMonth}},
	})
	for _, c := range ticketCases {
		old.orderSystem.fail(c)
		itsSKU := func(e *rec.OrderEvent) { e.Item = &rec.OrderEvent_Sku{Sku: c.order} }
		ok(t, b.adjust(c.order, 1))
		ok(t, b.reserve(c.order, lines{c.order: 1}, confirmed))
		b.ingest(b.event(created, c.order, itsSKU), b.event(paid, c.order, itsSKU))
	}
	for _, c := range ticketCases {
		ok(t, b.count(c.order, 0))
	}
	for _, c := range ticketCases {
		for _, move := range c.before {
			b.awaitTicket(c.order, "NEEDS_APPROVAL: freeze")
			ok(t, move(b, c.order))
		}
	}
	for _, c := range ticketCases {
		b.awaitTicket(c.order, c.stoppedAt)
	}
	payTooLate(b, "paid-late")
	must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t) // so that no finding is about to change

	old.compare(&rec.GetPolicyRequest{}, &rec.ListTicketsRequest{PageSize: 1000}, &rec.GetTicketRequest{TicketId: b.tickets("refused")[0].GetId()},
		&rec.ListFindingsRequest{Kind: rec.FindingKind_FINDING_KIND_SHORTFALL})

	return func(now *installation) {
		b := now.books("short")
		contains(now.t, b.tickets("to-approve")[0].GetSummary(), "approval will release 1 x TO-APPROVE in east, cancel the order, refund 14.99 USD (14.99 for 1 x TO-APPROVE), give a coupon of 3.00 USD")
		contains(now.t, b.tickets("paid-late")[0].GetSummary(), "approval will cancel the order, refund 14.99 USD")
		contains(now.t, b.tickets("refused")[0].GetSummary(), "the books are closed", "the refund of 14.99 USD has failed")
		contains(now.t, b.tickets("to-review")[0].GetSummary(), "the refund of 14.99 USD is paid")
		eventually(now.t, "the refund that failed is a finding", func() bool { return strings.Contains(b.findingsOn(), "REFUND_MISSING refused") })
		for _, c := range ticketCases {
			for _, move := range c.after {
				ok(now.t, move(b, c.order))
			}
		}
		for _, c := range ticketCases {
			b.awaitTicket(c.order, c.endsAt)
		}
	}
}

func wantBooksToAgree(now *installation) {
	contains(now.t, now.command("audit"), "Differences: 0.")
	must(now.Reconciliation.RunChecks(now.ctx, &rec.RunChecksRequest{}))(now.t)
	for _, kind := range []rec.FindingKind{rec.FindingKind_FINDING_KIND_LEDGER_MISMATCH, rec.FindingKind_FINDING_KIND_TRANSIT_MISMATCH} {
		equal(now.t, kind.String(), must(now.Reconciliation.ListFindings(now.ctx, &rec.ListFindingsRequest{Kind: kind}))(now.t).GetFindings(), nil)
	}
}

// unreliableOrderSystem keeps compensations at chosen steps. It acts once for each idempotency key,
// so a step that has another key after the upgrade shows twice in its actions.
type unreliableOrderSystem struct {
	sandbox.OrderSystem
	address   string
	recovered chan struct{}

	mu    sync.Mutex
	cases map[string]ticketCase
}

func startUnreliableOrderSystem(t *testing.T) *unreliableOrderSystem {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", anyPort))(t)
	s := &unreliableOrderSystem{address: listener.Addr().String(), recovered: make(chan struct{}), cases: map[string]ticketCase{}}
	rpc := grpc.NewServer(grpc.WaitForHandlers(true), grpc.UnaryInterceptor(s.intercept))
	must(s.Open(t.Context(), server.Env{Log: slog.New(slog.DiscardHandler)}))(t).Register(rpc)
	served := later(func() error { return rpc.Serve(listener) })
	t.Cleanup(func() {
		rpc.Stop()
		_ = served() // it ends only when stopped
	})
	return s
}

func (s *unreliableOrderSystem) fail(c ticketCase) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cases[c.order] = c
}

func (s *unreliableOrderSystem) recover() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.cases)
	close(s.recovered)
}

func (s *unreliableOrderSystem) intercept(ctx context.Context, request any, info *grpc.UnaryServerInfo, act grpc.UnaryHandler) (any, error) {
	s.mu.Lock()
	c := s.cases[request.(interface{ GetOrderId() string }).GetOrderId()]
	s.mu.Unlock()
	method := path.Base(info.FullMethod)
	if method == c.refuses {
		return nil, status.Error(codes.FailedPrecondition, "the books are closed")
	}
	response, err := act(ctx, request)
	if method == c.hangs {
		select {
		case <-s.recovered:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return response, err
}
