package intake

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const (
	maxLookUps = 8
	// resolveChunk keeps an answer within SKU mapping's limit, even if every listing is a full kit.
	resolveChunk = 100
	// maxCatchUp is how long late events wait for the feed to bring their reservations.
	maxCatchUp   = 2 * time.Second
	catchUpPause = 20 * time.Millisecond
)

var reservationStates = enum.Map[order.ReservationState, inventoryv1.ReservationState]()

func (in *Intake) head(ctx context.Context) (int64, error) {
	listed, err := in.others.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageSize: 1})
	return listed.GetAsOfSequence(), apierr.Relay("inventory", err)
}

// catchUp waits until the feed has been read as far as it goes now. A late event is judged on
// arrival, and would otherwise miss the reservation that its sender has only just made.
func (in *Intake) catchUp(ctx context.Context, events []order.Event) {
	if !slices.ContainsFunc(events, func(e order.Event) bool { return time.Since(e.Time) > order.Lateness/2 }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxCatchUp)
	defer cancel()
	head, err := in.head(ctx)
	for ; err == nil; time.Sleep(catchUpPause) {
		var cursor *int64
		if cursor, err = in.store.Cursor(ctx); cursor == nil || *cursor >= head {
			return
		}
	}
}

// findReservations has the events' channels watched, and looks up the reservations of orders from
// before that, which the feed will not bring.
func (in *Intake) findReservations(ctx context.Context, events []order.Event) (found []store.Reserved, err error) {
	watched, err := in.store.Watched(ctx)
	if err != nil {
		return nil, err
	}
	if fresh := slices.DeleteFunc(channelsOf(events), func(c finding.ChannelID) bool { return !watched[c].IsZero() }); len(fresh) > 0 {
		head, err := in.head(ctx)
		if err == nil {
			err = in.store.Watch(ctx, fresh, head)
		}
		if err == nil {
			found, err = in.recent(ctx, fresh, slices.MinFunc(events, func(a, b order.Event) int { return a.Time.Compare(b.Time) }).Time)
		}
		if err != nil {
			return nil, err
		}
	}
	earlier := map[finding.OrderKey]bool{}
	for _, e := range events {
		if since := watched[e.Order.Channel]; since.IsZero() || e.Time.Before(since.Add(order.Lateness)) {
			earlier[e.Order] = true
		}
	}
	var lookUps errgroup.Group
	var adding sync.Mutex
	lookUps.SetLimit(maxLookUps)
	for key := range earlier {
		lookUps.Go(func() error {
			got, err := in.others.Inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: string(key.Channel), OrderId: string(key.Order)})
			if client.Undecided(err) {
				return apierr.Relay("inventory", err)
			}
			adding.Lock()
			defer adding.Unlock()
			if err == nil {
				found = append(found, Reserved(got.GetReservation()))
			}
			return nil
		})
	}
	err = lookUps.Wait()
	return found, err
}

// recent returns the last reservations that newly watched channels have had since their first event.
func (in *Intake) recent(ctx context.Context, channels []finding.ChannelID, since time.Time) (found []store.Reserved, err error) {
	for _, channel := range channels {
		listed, err := in.others.Inventory.ListReservations(ctx, &inventoryv1.ListReservationsRequest{ChannelId: string(channel), NewestFirst: true, PageSize: 1000})
		if client.Undecided(err) {
			return nil, apierr.Relay("inventory", err)
		}
		for _, r := range listed.GetReservations() {
			if !r.GetCreateTime().AsTime().Before(since.Add(-order.Lateness)) {
				found = append(found, Reserved(r))
			}
		}
	}
	return found, nil
}

// Reserved reads inventory's message.
func Reserved(m *inventoryv1.Reservation) store.Reserved {
	r := order.Reservation{
		State: reservationStates.Name(m.GetState()), Demand: sku.Totals{}, Amended: m.GetSourceVersion() > 0,
		CreateTime: stamp.Time(m.GetCreateTime()), UpdateTime: stamp.Time(m.GetUpdateTime()),
	}
	for _, line := range m.GetLines() {
		if listing := sku.Listing(line.GetListingSku()); listing != "" {
			if r.Recipes == nil {
				r.Recipes = map[sku.Listing][]sku.Item{}
			}
			r.Recipes[listing] = sale.Parts(line.GetRecipe())
		}
	}
	released := sku.Totals{}
	// A partial release leaves the lines as they were. Like an amendment, it reaches the two sides apart.
	for _, a := range m.GetAllocations() {
		if units := a.GetReserved() + a.GetShipped(); units > 0 {
			r.Demand[sku.Master(a.GetSku())] += units
		}
		if a.GetReleased() > 0 {
			released[sku.Master(a.GetSku())] += a.GetReleased()
			r.Amended, r.Released = true, released
		}
	}
	r.Kits = sale.Kits(m)
	r.Demand, r.Released = r.Kits.Unpack(r.Demand), r.Kits.Unpack(r.Released)
	return store.Reserved{Order: finding.OrderKey{Channel: finding.ChannelID(m.GetChannelId()), Order: finding.OrderID(m.GetOrderId())}, Reservation: r}
}

// expand gives order lines the recipes that their listings had at the time.
func (in *Intake) expand(ctx context.Context, events []order.Event) error {
	var lines []*order.Event
	for i := range events {
		if events[i].Listing != "" {
			lines = append(lines, &events[i])
		}
	}
	for len(lines) > 0 { // each round settles at least the first
		first, asked := lines[0], map[sku.Listing]*skumappingv1.ResolvedLine{}
		for _, line := range lines {
			if line.Order.Channel == first.Order.Channel && len(asked) < resolveChunk {
				asked[line.Listing] = nil
			}
		}
		request := &skumappingv1.ResolveRequest{ChannelId: string(first.Order.Channel), OrderTime: timestamppb.New(first.Time), LinesOnly: true, Peek: true}
		listings := slices.Collect(maps.Keys(asked))
		for _, listing := range listings {
			request.Lines = append(request.Lines, &skumappingv1.ResolveRequest_Line{ListingSku: string(listing), Quantity: 1})
		}
		response, err := in.others.SKUMapping.Resolve(ctx, request)
		if err != nil {
			return &apierr.UnavailableError{Server: "SKU mapping", Cause: err}
		}
		for i, answer := range response.GetLines() {
			asked[listings[i]] = answer
		}
		lines = slices.DeleteFunc(lines, func(line *order.Event) bool {
			answer := asked[line.Listing]
			until := stamp.Time(answer.GetValidUntil())
			holds := line == first || answer != nil && line.Order.Channel == first.Order.Channel &&
				!line.Time.Before(stamp.Time(answer.GetValidFrom())) && (until.IsZero() || line.Time.Before(until))
			if holds {
				line.Recipe = sale.Parts(answer.GetItems())
			}
			return holds
		})
	}
	return nil
}

// Follow applies inventory's feed until its stream breaks. With no channel watched it reads nothing.
func (in *Intake) Follow(ctx context.Context) error {
	cursor, err := in.store.Cursor(ctx)
	if cursor == nil || err != nil {
		return err
	}
	err = feed.Follow(ctx, in.others.Inventory.WatchEvents, &inventoryv1.WatchEventsRequest{AfterSequence: *cursor}, func(batch feed.Batch[*inventoryv1.Event]) error {
		var changes []store.Reserved
		for _, event := range batch.Events {
			changes = withChange(changes, event)
		}
		return in.store.Follow(ctx, changes, batch.Sequence, batch.Time)
	})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_OUT_OF_RANGE {
		head, headErr := in.head(ctx)
		if headErr == nil {
			headErr = in.store.RestartCursor(ctx, head)
		}
		return errors.Join(err, headErr)
	}
	return err
}

func withChange(changes []store.Reserved, event *inventoryv1.Event) []store.Reserved {
	change := event.GetReservationChanged()
	if change == nil {
		return changes
	}
	r := Reserved(change.GetReservation())
	r.Sequence, r.Reservation.TooLate = event.GetSequence(), change.GetCause() == inventoryv1.Cause_CAUSE_CONFIRMED_TOO_LATE
	if cause := change.GetCause(); cause == inventoryv1.Cause_CAUSE_SHIPPED || cause == inventoryv1.Cause_CAUSE_SHIPPED_IRREGULARLY {
		r.Reservation.ShipTime = r.Reservation.UpdateTime
	}
	return append(changes, r)
}
