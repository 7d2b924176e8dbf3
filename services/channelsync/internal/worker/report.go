package worker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	maxEventsAtOnce = 2000
	// lateGrace lets reconciliation hear of a late order's reservation first. It would not wait for it.
	lateGrace = 2 * time.Second
)

var (
	eventTypes = enum.Map[order.EventType, reconciliationv1.EventType]()
	lineKinds  = enum.Map[order.LineKind, reconciliationv1.LineKind]()
	refunders  = enum.Map[order.Refunder, reconciliationv1.Refunder]()
)

// sourceID is the name under which reconciliation knows a channel's events.
func sourceID(channel listing.ChannelID) string { return "channel-sync/" + string(channel) }

type reporter struct {
	*channel
	declared time.Time
	begun    bool
}

// report tells reconciliation of the orders that have been tried, so that none of them seems to
// lack its reservation. Orders keep flowing while reconciliation is down.
func (r *reporter) report(ctx context.Context) (bool, error) {
	progress, err := r.Store.Progress(ctx, r.Channel)
	if err != nil {
		return false, err
	}
	return r.reportUpTo(ctx, progress.OrdersIn)
}

func (r *reporter) reportUpTo(ctx context.Context, ordersIn time.Time) (bool, error) {
	unreported, err := r.Store.Unreported(ctx, r.Channel, claimSize)
	if err != nil {
		return false, err
	}
	tried := slices.DeleteFunc(slices.Clone(unreported), func(o order.Order) bool { return o.Attempts == 0 })
	var events []*reconciliationv1.OrderEvent
	for _, o := range tried {
		for _, event := range o.Unreported {
			events = append(events, r.message(o.ID, event))
		}
	}
	watermark := r.declared
	if len(unreported) < claimSize && !slices.ContainsFunc(unreported, func(o order.Order) bool { return o.Attempts == 0 && o.Updated.Before(ordersIn) }) {
		watermark = ordersIn
	}
	if len(events) == 0 && !watermark.After(r.declared) {
		return false, nil
	}
	if slices.ContainsFunc(tried, r.isLate) {
		(&platform.Throttled{Wait: lateGrace}).Sleep(ctx)
	}
	if err := r.send(ctx, events, watermark); err != nil {
		return false, err
	}
	r.declared = watermark
	return true, r.Store.Reported(ctx, r.Channel, tried)
}

// isLate reports whether an order is new, and from a time that reconciliation has been told is complete.
func (r *reporter) isLate(o order.Order) bool {
	return slices.ContainsFunc(o.Unreported, func(e order.Event) bool { return e.Type == order.Created && e.Time.Before(r.declared) })
}

func (r *reporter) send(ctx context.Context, events []*reconciliationv1.OrderEvent, watermark time.Time) error {
	if !r.begun { // it was retired if the channel was connected before
		if err := SetRetired(ctx, r.Others.Reconciliation, r.Channel, false); err != nil {
			return err
		}
		r.begun = true
	}
	for {
		size := min(len(events), maxEventsAtOnce)
		// Without a watermark it would follow the events, which do not come in the order of their times.
		request := &reconciliationv1.IngestEventsRequest{SourceId: sourceID(r.Channel), Events: events[:size], Watermark: stamp.Proto(time.Unix(1, 0))}
		if events = events[size:]; len(events) == 0 && !watermark.IsZero() {
			request.Watermark = stamp.Proto(watermark)
		}
		if _, err := r.Others.Reconciliation.IngestEvents(ctx, request); err != nil || len(events) == 0 {
			return err
		}
	}
}

// SetRetired says whether reconciliation should stop expecting a channel's events.
func SetRetired(ctx context.Context, reconciliation reconciliationv1.ReconciliationServiceClient, channel listing.ChannelID, retired bool) error {
	_, err := reconciliation.SetSource(ctx, &reconciliationv1.SetSourceRequest{
		Source: &reconciliationv1.Source{Id: sourceID(channel), Retired: retired}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"retired"}},
	})
	if err != nil {
		return fmt.Errorf("tell reconciliation of the channel: %w", err)
	}
	return nil
}

func (r *reporter) message(id order.ID, e order.Event) *reconciliationv1.OrderEvent {
	m := &reconciliationv1.OrderEvent{
		EventId: e.ID, EventType: eventTypes.Proto(e.Type), ChannelId: string(r.Channel), OrderId: string(id), OccurTime: stamp.Proto(e.Time),
		LineId: e.Line, LineCount: int32(e.LineCount), Quantity: e.Quantity, Currency: e.Currency, CashOnDelivery: e.PaysLater, PlatformFulfilled: e.NotOurs,
		LineKind: lineKinds.Proto(e.Kind), ForLine: e.For, RefundedBy: refunders.Proto(e.RefundedBy), BalanceDue: e.BalanceDue,
	}
	if e.Listing != "" {
		m.Item = &reconciliationv1.OrderEvent_ListingSku{ListingSku: string(e.Listing)}
	}
	if e.Currency != "" {
		m.Amount = &e.Amount
	}
	return m
}
