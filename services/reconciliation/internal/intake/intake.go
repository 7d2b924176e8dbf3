// Package intake brings events to the store: from gRPC, Kafka, the payment webhook, and inventory's feed.
package intake

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const (
	maxLetterBytes = 4 << 10
	// maxLead lets a source declare a watermark ahead of the clock, and catches a wrong unit or year.
	maxLead = 24 * time.Hour
)

var types = enum.Map[order.Type, reconciliationv1.EventType]()

// Intake is one replica's way for events. Any number of replicas may run.
type Intake struct {
	store  *store.Store
	others *client.Client
	queue  *batch.Queue[store.Delivery, store.Receipt]
}

// New returns an intake that answers once Run is called.
func New(db *store.Store, others *client.Client) *Intake {
	return &Intake{store: db, others: others, queue: batch.NewQueue[store.Delivery, store.Receipt]("intake")}
}

// Run commits deliveries until ctx ends.
func (in *Intake) Run(ctx context.Context) {
	in.queue.Serve(ctx, func(ctx context.Context, tickets []*batch.Ticket[store.Delivery, store.Receipt]) {
		batch.Answer(tickets, batch.Commit(batch.Jobs(tickets), func(deliveries []store.Delivery) ([]store.Receipt, error) {
			return in.store.Ingest(ctx, deliveries)
		}))
	})
}

// JudgeDue looks again at every order whose deadline has passed.
func (in *Intake) JudgeDue(ctx context.Context) error {
	for {
		if judged, err := in.store.JudgeDue(ctx); judged == 0 || err != nil {
			return err
		}
	}
}

// Parcel is what a partition of a source has sent.
type Parcel struct {
	Source    order.SourceID
	Partition int32
	Watermark time.Time
	Letters   []Letter
	// PaymentsOnly means that it came by a way that is meant for nothing else.
	PaymentsOnly bool
}

// Letter is an event, or the text that should have been one and why it is not.
type Letter struct {
	Event *reconciliationv1.OrderEvent
	Text  []byte
	Err   error
}

// Take stores a parcel. A letter that is malformed goes to the dead letters, and the rest go on.
func (in *Intake) Take(ctx context.Context, p Parcel) (*reconciliationv1.IngestEventsResponse, error) {
	source, err := in.store.Source(ctx, p.Source)
	if err != nil {
		return nil, err
	}
	response := new(reconciliationv1.IngestEventsResponse)
	delivery := store.Delivery{Source: p.Source, Partition: p.Partition, Watermark: p.Watermark}
	for i, letter := range p.Letters {
		var event order.Event
		if letter.Err == nil {
			event, letter.Err = parse(source, letter.Event)
		}
		if letter.Err == nil {
			delivery.Events = append(delivery.Events, event)
			continue
		}
		if letter.Text == nil {
			letter.Text, _ = protojson.Marshal(letter.Event) // without its text it still has its cause
		}
		cause := printable([]byte(letter.Err.Error()))
		delivery.Dead = append(delivery.Dead, store.DeadLetter{Cause: cause, Payload: printable(letter.Text)})
		if p.isPayment(letter) {
			delivery.Unreadable = append(delivery.Unreadable, salvage(source, letter))
		}
		response.Rejections = append(response.Rejections, &reconciliationv1.IngestEventsResponse_Rejection{Index: int32(i), Cause: cause})
	}
	if delivery.Found, err = in.findReservations(ctx, delivery.Events); err != nil {
		return nil, err
	}
	if err := in.expand(ctx, delivery.Events); err != nil {
		return nil, err
	}
	in.catchUp(ctx, delivery.Events)
	receipt := in.queue.Submit(ctx, len(delivery.Events), delivery)[0]
	response.Accepted, response.Repeated = receipt.Accepted, receipt.Repeated
	return response, receipt.Err
}

func printable(text []byte) string {
	return strings.ReplaceAll(strings.ToValidUTF8(string(text[:min(len(text), maxLetterBytes)]), "\uFFFD"), "\x00", "\uFFFD")
}

// CheckWatermark refuses one that would make every event to come late.
func CheckWatermark(watermark time.Time) error {
	if time.Until(watermark) > maxLead {
		return apierr.Invalid("watermark", "is more than a day ahead")
	}
	return nil
}

func parse(source store.Source, m *reconciliationv1.OrderEvent) (order.Event, error) {
	if err := apierr.Validate(m); err != nil {
		return order.Event{}, err
	}
	var fields apierr.Fields
	e := order.Event{
		Order:  finding.OrderKey{Channel: cmp.Or(finding.ChannelID(m.GetChannelId()), source.Channel), Order: finding.OrderID(m.GetOrderId())},
		Source: source.ID, ID: m.GetEventId(), Type: types.Name(m.GetEventType()), Time: fields.Time(m.GetOccurTime(), "occur_time"),
		Payment: m.GetPaymentReference(), Refund: m.GetRefundReference(),
	}
	isLine, isMoney, isStock := e.Type == order.Created || e.Type == order.Amended, e.Type == order.Paid || e.Type == order.Refunded, e.Type == order.Deducted || e.Type == order.Restored
	namesLine := isLine || e.Type == order.Cancelled
	if namesLine || isStock {
		e.SKU, e.Quantity = fields.OptionalMaster(m.GetSku(), "sku"), m.GetQuantity()
	}
	if namesLine {
		e.Line = m.GetLineId()
	}
	if isLine {
		e.LineCount, e.CashOnDelivery, e.PlatformFulfilled = int(m.GetLineCount()), m.GetCashOnDelivery(), m.GetPlatformFulfilled()
		e.Kind, e.For = lineKinds.Name(m.GetLineKind()), m.GetForLine()
	}
	if isLine || e.Type == order.Paid {
		e.BalanceDue = m.GetBalanceDue()
	}
	if e.Type == order.Cancelled {
		e.RefundedBy = refunders.Name(m.GetRefundedBy())
	}
	if namesLine && m.GetListingSku() != "" {
		e.Listing = fields.Listing(m.GetListingSku(), "listing_sku")
	}
	hasMoney := m.Amount != nil && (isLine || isMoney)
	if hasMoney {
		e.Money = money.Money{Amount: m.GetAmount(), Currency: cmp.Or(m.GetCurrency(), source.Currency)}
	}
	checkKind(e, &fields)
	const noDefault = "is needed, since the source %q has no default: give it one with SetSource"
	switch hasItem := e.Item != (order.Item{}); {
	case e.Order.Channel == "":
		fields.Fail("channel_id", noDefault, source.ID)
	case hasMoney && e.Money.Currency == "":
		fields.Fail("currency", noDefault, source.ID)
	case isMoney && m.GetAmount() == 0:
		fields.Fail("amount", "must be above zero")
	case !hasItem && (isStock || (isLine && e.Line == "")):
		fields.Fail("sku", "is needed")
	case hasItem && e.Quantity == 0 && e.Type != order.Amended && e.Type != order.Cancelled:
		fields.Fail("quantity", "must be at least 1")
	// A source's watermark follows its events, so one from the future would make all others late.
	case time.Until(e.Time) > stamp.MaxSkew:
		fields.Fail("occur_time", "is in the future")
	case e.Time.Year() < 2000:
		fields.Fail("occur_time", "is %s: check its unit", e.Time.Format(time.DateOnly))
	}
	return e, fields.Err()
}

func channelsOf(events []order.Event) (channels []finding.ChannelID) {
	for _, e := range events {
		if !slices.Contains(channels, e.Order.Channel) {
			channels = append(channels, e.Order.Channel)
		}
	}
	return channels
}
