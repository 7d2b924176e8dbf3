package blackbox

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// billed is a line of an order. Its item is a master SKU, or a listing if it starts with "*".
type billed struct {
	kind             rec.LineKind
	item             string
	quantity, amount int64
}

// bill reports an order's lines, each under its item or else its position, and one payment.
func (b *books) bill(order string, payment int64, all ...billed) {
	events := []*rec.OrderEvent{}
	for n, line := range all {
		e := b.event(created, order, amount(line.amount), quantity(line.quantity))
		e.LineKind, e.LineId, e.LineCount, e.Item = line.kind, fmt.Sprint(n), int32(len(all)), &rec.OrderEvent_Sku{Sku: line.item}
		if listing, isListing := strings.CutPrefix(line.item, "*"); isListing {
			e.Item = &rec.OrderEvent_ListingSku{ListingSku: listing}
		}
		events = append(events, e)
	}
	equal(b.t, "rejections", len(b.ingest(append(events, b.event(paid, order, amount(payment)))...).GetRejections()), 0)
}

// payment is "STATUS total paid/refunded/booked".
func (b *books) payment(order string) string {
	p := must(b.GetOrderPayment(b.ctx, &rec.GetOrderPaymentRequest{ChannelId: b.channel, OrderId: order}))(b.t).GetPayment()
	return fmt.Sprintf("%s %d %d/%d/%d", short(p.GetStatus(), "PAYMENT_STATUS_"),
		p.GetTotal().GetAmount(), p.GetPaid().GetAmount(), p.GetRefunded().GetAmount(), p.GetBooked().GetAmount())
}

func TestTheRefundIsWhatTheLostUnitsCostOrIsLeftToAPerson(t *testing.T) {
	b := newBooks(t, stock{"BODY": 1, "LENS": 1, "CAN": 12, "POT": 2, "PAN": 2, "BOWL": 1, "MUG": 1, "LAMP": 1, "BULB": 1})
	b.policy(&rec.Policy{Refund: rec.Mode_MODE_AUTOMATIC, GracePeriod: b.promptly().GetGracePeriod()})
	b.list("camera", parts{"BODY": 1, "LENS": 1})
	b.list("six-pack", parts{"CAN": 6})
	const discount, postage, unstocked = rec.LineKind_LINE_KIND_DISCOUNT, rec.LineKind_LINE_KIND_POSTAGE, rec.LineKind_LINE_KIND_UNSTOCKED_GOODS
	b.bill("kit", 90000, billed{0, "*camera", 1, 90000})
	b.bill("packs", 6000, billed{0, "*six-pack", 2, 6000})
	b.bill("discounted", 8000, billed{0, "POT", 1, 7000}, billed{0, "PAN", 1, 3000}, billed{discount, "", 0, 2000})
	b.bill("underpaid", 8000, billed{0, "POT", 1, 7000}, billed{0, "PAN", 1, 3000})
	b.bill("posted", 4500, billed{0, "CUP", 1, 1000}, billed{0, "BOWL", 1, 2000}, billed{postage, "", 0, 1500})
	b.bill("gift", 21000, billed{0, "MUG", 1, 1000}, billed{unstocked, "", 0, 20000})
	b.bill("free", 10000, billed{0, "LAMP", 1, 10000}, billed{0, "BULB", 1, 0})
	b.ingest(b.event(cancelled, "posted", func(e *rec.OrderEvent) { e.LineId = "0" }), b.event(refunded, "posted", amount(1000)))
	for order, c := range map[string]struct{ reserved, shipped lines }{
		"kit":        {lines{"*camera": 1}, lines{"LENS": 1}},
		"packs":      {lines{"*six-pack": 2}, lines{"CAN": 1}},
		"discounted": {lines{"POT": 1, "PAN": 1}, lines{"POT": 1}},
		"underpaid":  {lines{"POT": 1, "PAN": 1}, lines{"POT": 1}},
		"posted":     {lines{"BOWL": 1}, nil},
		"gift":       {lines{"MUG": 1}, nil},
		"free":       {lines{"LAMP": 1, "BULB": 1}, lines{"BULB": 1}},
	} {
		ok(t, b.reserve(order, c.reserved, confirmed))
		if c.shipped != nil {
			ok(t, b.ship(order, c.shipped))
		}
	}

	for _, gone := range []string{"BODY", "CAN", "PAN", "BOWL", "MUG", "LAMP"} {
		ok(t, b.count(gone, 0))
	}

	for order, refund := range map[string]string{"packs": "55.00", "discounted": "24.00", "posted": "35.00", "gift": "10.00", "free": "100.00"} {
		b.awaitActions(order, "freeze, cancel, refund "+refund+" USD")
	}
	b.awaitTickets("discounted NEEDS_REVIEW, free NEEDS_REVIEW, gift NEEDS_REVIEW, kit NEEDS_ACTION, packs NEEDS_REVIEW, posted NEEDS_REVIEW, underpaid NEEDS_ACTION")
	equal(t, "payments", []string{b.payment("kit"), b.payment("packs"), b.payment("posted"), b.payment("none")},
		[]string{"PAID 90000 90000/0/0", "PARTLY_REFUNDED 6000 6000/5500/0", "REFUNDED 3500 4500/4500/0", "UNKNOWN 0 0/0/0"})
	page := consoleOf(t, client.Addresses{Inventory: b.node.address, Reconciliation: b.address}).await("/orders/order?id=packs&channel="+b.channel, `id="payment"`)
	contains(t, page.body, "Partly refunded</span> · Total 60.00 USD · Paid 60.00 USD · Refunded 55.00 USD</p>")

	// One doubt is settled by a person's amount. The other is dismissed, and is a finding until its refund is reported.
	entered := &commonv1.Money{Amount: 50000, Currency: "USD"}
	must(b.ApproveTicket(b.ctx, &rec.ApproveTicketRequest{RequestId: rand.Text(), TicketId: b.tickets("kit")[0].GetId(), Refund: entered}))(t)
	must(b.DismissTicket(b.ctx, &rec.DismissTicketRequest{RequestId: rand.Text(), TicketId: b.tickets("underpaid")[0].GetId()}))(t)
	b.awaitActions("kit", "freeze, cancel, refund 500.00 USD")
	b.awaitFindings("REFUND_MISSING underpaid")
	b.ingest(b.event(refunded, "underpaid", amount(2400)))
	b.awaitFindings("")
	b.awaitActions("underpaid", "freeze, cancel")
}

// proposed is what each plan that refunds would pay back, or why that is in doubt.
func proposed(ticket *rec.Ticket) string {
	var all []string
	for _, p := range append(ticket.GetCompensation().GetAlternatives(), ticket.GetCompensation().GetProposal()) {
		if owed := p.GetRefund(); owed != nil {
			all = append(all, fmt.Sprint(short(p.GetPlan(), "PLAN_"), " ", owed.GetTotal().GetAmount(), " ", short(owed.GetDoubt(), "DOUBT_")))
		}
	}
	return strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(all)), ", "), " UNSPECIFIED", "")
}

func TestAMarketplacesOrderIsRefundedAsItWasCharged(t *testing.T) {
	b := newBooks(t, nil)
	b.policy(&rec.Policy{PaymentWindow: durationpb.New(time.Second)})
	b.hubWith(b.address, rig.Key).onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("CUP", 5)
		m.stockUp("MUG", 1)
		m.dryRun()
		dropped := m.buy(lines{"CUP": 1}, isPaid)
		oversold := m.buy(lines{"CUP": 1, "MUG": 1}, isPaid, func(o *simulator.Order) {
			o.Postage, o.Lines[0].Tax, o.Lines[1].Discount, o.Lines[1].Tax = 500, 100, 300, 96
			if m.Kind == simulator.Shopify {
				o.GiftCard = 20000
			}
		})
		m.awaitOrders()
		m.awaitState(oversold, "CONFIRMED")
		m.Change(dropped, isCancelled)
		m.awaitState(dropped, "RELEASED")

		ok(t, m.count("MUG@"+m.warehouse, 0))

		want := "PARTIAL_SHIPMENT 1295, REFUND 3394"
		if m.Kind == simulator.Shopee { // which gives no more than its prices and the total
			want = "PARTIAL_SHIPMENT 0 UNSHARED_AMOUNT, REFUND 3394"
		}
		becomes(t, "proposals", func() string {
			tickets := must(b.ListTickets(b.ctx, &rec.ListTicketsRequest{ChannelId: m.channel, OrderId: oversold}))(t).GetTickets()
			return proposed(append(tickets, nil)[0])
		}, want)
	})

	// Only a Shopify shop must refund a cancelled order itself.
	db := openDatabase(t, b.deployment.DatabaseURL, "channel_sync")
	eventually(t, "reconciliation has heard of every order", func() bool { return db.count("SELECT count(unreported) FROM orders") == 0 })
	for _, source := range must(b.ListSources(b.ctx, &rec.ListSourcesRequest{}))(t).GetSources() {
		must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: source.GetId(), Watermark: timestamppb.New(time.Now().Add(time.Minute))}))(t)
	}
	becomes(t, "findings about orders", func() string {
		var found []string
		for _, f := range must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{}))(t).GetFindings() {
			if f.GetOrderId() != "" {
				found = append(found, f.GetChannelId()+": "+f.GetSummary())
			}
		}
		return strings.Join(found, ", ")
	}, "shopify: 14.99 USD was not refunded: it was cancelled")
	equal(t, "dead letters", must(b.ListDeadLetters(b.ctx, &rec.ListDeadLettersRequest{}))(t).GetDeadLetters(), nil)
}
