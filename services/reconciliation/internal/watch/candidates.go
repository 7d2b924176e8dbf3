package watch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/flow"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

const (
	// firstHolders is a first page, which settles most shortfalls. Later ones have moreHolders.
	firstHolders, moreHolders = 100, 1000
	// maxHolders is how far back a channel's orders are searched for a better choice than the one in hand.
	maxHolders = 10_000
)

// candidates returns the orders among which to cover a pool's need: the unpaid, and the paid only if
// those are too few. The reconsidered are among them although they have been chosen already.
func (w *Watcher) candidates(ctx context.Context, pool remedy.Pool, need int64, reconsidered map[finding.OrderKey]bool) ([]remedy.Candidate, error) {
	channels, err := w.channels(ctx)
	if err != nil {
		return nil, err
	}
	s := search{Watcher: w, pool: pool, need: need, reconsidered: reconsidered, priorities: map[string]int32{}, seen: map[finding.OrderKey]bool{}}
	for _, channel := range channels {
		s.priorities[channel.GetId()] = channel.GetPriority()
	}
	err = s.addState(ctx, inventoryv1.ReservationState_RESERVATION_STATE_HELD)
	if err == nil && !s.done() {
		err = s.addState(ctx, inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED)
	}
	return s.found, err
}

// search gathers the candidates for one pool, rank by rank.
type search struct {
	*Watcher
	pool         remedy.Pool
	priorities   map[string]int32
	found        []remedy.Candidate
	seen         map[finding.OrderKey]bool
	reconsidered map[finding.OrderKey]bool
	// need is what those found leave uncovered.
	need int64
}

// done reports whether later ranks can be left alone. A need beyond maxHolders takes several passes.
func (s *search) done() bool { return s.need <= 0 || len(s.found) >= maxHolders }

func (s *search) add(candidates []remedy.Candidate) {
	for _, c := range candidates {
		if s.seen[c.Order] { // a hold that was confirmed between two reads is in both
			continue
		}
		s.seen[c.Order] = true
		s.found = append(s.found, c)
		s.need -= c.Units(s.pool)
	}
}

// addState adds the holders in one state: all if they are few, and otherwise by rising priority.
func (s *search) addState(ctx context.Context, state inventoryv1.ReservationState) error {
	page, err := s.Others.Inventory.ListReservations(ctx, s.request(state, ""))
	if err != nil {
		return err
	}
	if page.GetNextPageToken() == "" {
		few, err := s.choosable(ctx, page.GetReservations())
		s.add(few)
		return err
	}
	byPriority := map[int32][]string{}
	for _, channel := range slices.Sorted(maps.Keys(s.priorities)) {
		byPriority[s.priorities[channel]] = append(byPriority[s.priorities[channel]], channel)
	}
	for _, priority := range slices.Sorted(maps.Keys(byPriority)) {
		need := s.need
		for _, channel := range byPriority[priority] {
			holders, err := s.holders(ctx, s.request(state, channel), need)
			if err != nil {
				return err
			}
			s.add(holders)
		}
		if s.done() {
			break
		}
	}
	return nil
}

func (s *search) request(state inventoryv1.ReservationState, channel string) *inventoryv1.ListReservationsRequest {
	return &inventoryv1.ListReservationsRequest{Sku: string(s.pool.SKU), State: state, ChannelId: channel, NewestFirst: true, PageSize: firstHolders}
}

// holders reads a channel's orders, newest first, until some cover the need with nothing else at risk,
// which no older ones could better. Past maxHolders, and among pre-orders, it settles for any that cover it.
func (s *search) holders(ctx context.Context, request *inventoryv1.ListReservationsRequest, need int64) ([]remedy.Candidate, error) {
	var found []remedy.Candidate
	var read int
	var units, exactUnits int64
	for {
		page, err := s.Others.Inventory.ListReservations(ctx, request)
		if err != nil {
			return nil, err
		}
		free, err := s.choosable(ctx, page.GetReservations())
		if err != nil {
			return nil, err
		}
		read += len(page.GetReservations())
		found = append(found, free...)
		for _, c := range free {
			held := c.Units(s.pool)
			units += held
			if held == c.AtRisk() && exactUnits+held <= need {
				exactUnits += held
			}
		}
		settled := (read >= maxHolders || s.pool.Waiting) && units >= need || len(found) >= maxHolders
		if exactUnits == need || settled || page.GetNextPageToken() == "" {
			return found, nil
		}
		request.PageToken, request.PageSize = page.GetNextPageToken(), moreHolders
	}
}

// choosable leaves out orders that are frozen, that are being compensated, or that a person has excused.
func (s *search) choosable(ctx context.Context, reservations []*inventoryv1.Reservation) ([]remedy.Candidate, error) {
	var candidates []remedy.Candidate
	var keys []finding.OrderKey
	for _, r := range reservations {
		c := remedy.Candidate{
			Order:    finding.OrderKey{Channel: finding.ChannelID(r.GetChannelId()), Order: finding.OrderID(r.GetOrderId())},
			Unpaid:   r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_HELD,
			Priority: s.priorities[r.GetChannelId()],
			Time:     stamp.Time(cmp.Or(r.GetOrderTime(), r.GetCreateTime())),
			Holds:    flow.Holds(r),
		}
		if s.pool.Waiting { // pre-orders are served as they were reserved, whenever they were placed
			c.Time = stamp.Time(r.GetCreateTime())
		}
		if (!r.GetFrozen() || s.reconsidered[c.Order]) && c.Units(s.pool) > 0 {
			candidates = append(candidates, c)
			keys = append(keys, c.Order)
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	tickets, err := s.Store.TicketsOf(ctx, keys)
	if err != nil {
		return nil, err
	}
	barred := map[finding.OrderKey]bool{}
	for _, t := range tickets {
		if c := t.Compensation; c != nil && (c.Live() || c.Plan == remedy.Dismissed) && !s.reconsidered[t.OrderKey] {
			barred[t.OrderKey] = true
		}
	}
	return slices.DeleteFunc(candidates, func(c remedy.Candidate) bool { return barred[c.Order] }), nil
}
