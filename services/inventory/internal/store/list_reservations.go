package store

import (
	"context"
	"slices"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const (
	// maxPageAllocations is about what fits in a page's bytes. Reading more would only cost memory.
	maxPageAllocations = 50_000
	// maxHolderRound is the most open orders that are searched for a SKU at a time.
	maxHolderRound = 5000
)

// Reservations lists orders. It returns the page too, shortened if they are very large.
func (s *Store) Reservations(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[Numbered], page.Page[int64], error) {
	read := func(ctx context.Context, db postgres.Querier, search reservationSearch) ([]sqlc.Reservation, error) {
		matches, err := search.run(ctx, db)
		if err != nil {
			return nil, err
		}
		var ids []int64
		allocations := 0
		for _, match := range matches {
			ids = append(ids, match.ID)
			if allocations > maxPageAllocations { // this one only shows that a page follows
				p = p.AtMost(len(ids) - 1)
				break
			}
			allocations += int(match.AllocationCount)
		}
		return queries.GetReservationsByID(ctx, db, sqlc.GetReservationsByIDParams{IDs: ids, NewestFirst: f.NewestFirst})
	}
	listed, err := feed.ReadListAs(ctx, s.db.Reports, read, reservationSearch{Filter: f, after: f.start(p.After), limit: p.Limit()}, asReservation)
	return listed, p, err
}

// reservationSearch finds a page of orders: first candidates from an index, then those that match.
type reservationSearch struct {
	Filter
	after int64
	limit int
}

// states are those that a match may be in, or nil for any.
func (s reservationSearch) states() []string {
	open := []string{string(stock.StateHeld), string(stock.StateConfirmed)}
	switch {
	case s.SKU != "": // only an open order holds anything
		return slices.DeleteFunc(open, func(state string) bool { return s.State != "" && state != string(s.State) })
	case s.State != "":
		return []string{string(s.State)}
	default:
		return nil
	}
}

// warehouses are those of which a match must have a part in one, or nil for any.
func (s reservationSearch) warehouses() []string {
	if s.Warehouse != "" {
		return []string{string(s.Warehouse)}
	}
	return s.Within
}

func (s reservationSearch) run(ctx context.Context, db postgres.Querier) ([]sqlc.MatchReservationsRow, error) {
	if s.SKU != "" {
		return s.holders(ctx, db)
	}
	ids, err := s.candidates(ctx, db, s.after, s.limit)
	if err != nil {
		return nil, err
	}
	return s.match(ctx, db, ids, s.limit)
}

// candidates are the next orders that match in all but the SKU.
func (s reservationSearch) candidates(ctx context.Context, db postgres.Querier, after int64, limit int) ([]int64, error) {
	search := periodSearch{
		list: orderSpans, period: s.Period, newestFirst: s.NewestFirst,
		next: func(after, limit int64) ([]int64, error) { return s.ofAnyTime(ctx, db, after, limit) },
	}
	return search.run(ctx, db, after, int64(limit))
}

func (s reservationSearch) ofAnyTime(ctx context.Context, db postgres.Querier, after, limit int64) ([]int64, error) {
	if s.Channel == "" && s.states() == nil && s.warehouses() == nil {
		return queries.FindReservationsInOrder(ctx, db, sqlc.FindReservationsInOrderParams{NewestFirst: s.NewestFirst, After: after, MaxRows: limit})
	}
	return queries.FindReservationsInPiles(ctx, db, sqlc.FindReservationsInPilesParams{
		States: s.states(), ChannelID: string(s.Channel), Within: s.warehouses(), NewestFirst: s.NewestFirst, After: after, MaxRows: limit,
	})
}

func (s reservationSearch) match(ctx context.Context, db postgres.Querier, ids []int64, limit int) ([]sqlc.MatchReservationsRow, error) {
	return queries.MatchReservations(ctx, db, sqlc.MatchReservationsParams{
		IDs: ids, States: s.states(), ChannelID: string(s.Channel), SKU: string(s.SKU), Within: s.warehouses(), MaxRows: int64(limit),
		FromTime: s.Period.From, UntilTime: s.Period.end(),
	})
}

// holders searches the open orders in growing rounds, which soon fills a page for a common SKU. Once
// that has cost as much as reading the SKU's history would, it reads that instead. An index of
// holders would make every order dearer.
func (s reservationSearch) holders(ctx context.Context, db postgres.Querier) (found []sqlc.MatchReservationsRow, err error) {
	history, err := queries.CountChanges(ctx, db, string(s.SKU))
	if err != nil {
		return nil, err
	}
	after, round := s.after, s.limit
	for done := false; !done && len(found) < s.limit; {
		round = min(2*round, maxHolderRound)
		history -= int64(round)
		var ids []int64
		if history > 0 {
			ids, err = s.candidates(ctx, db, after, round)
			done = len(ids) < round
		} else {
			ids, err = queries.FindPastHolders(ctx, db, sqlc.FindPastHoldersParams{SKU: string(s.SKU), NewestFirst: s.NewestFirst, After: after})
			done = true
		}
		if err != nil || len(ids) == 0 {
			return found, err
		}
		matches, err := s.match(ctx, db, ids, s.limit-len(found))
		if err != nil {
			return nil, err
		}
		found, after = append(found, matches...), ids[len(ids)-1]
	}
	return found, nil
}
