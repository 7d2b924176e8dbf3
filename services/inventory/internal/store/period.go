package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Lists are in the order of their ids, and things are reported late, so a period's rows can be anywhere.
// An index by time would cost the writer something for each row. Instead a background job notes the
// earliest and latest time of each span of rows, and a search skips the spans that miss its period.

const (
	spanRows = 1000
	// spansAtOnce keeps each statement short, when a whole history has none yet.
	spansAtOnce = 100
	// maxPeriodRound is the most rows whose time is looked up at once.
	maxPeriodRound = 2000
)

// spanList names a list in the table spans and the view list_times.
type spanList string

const (
	ledgerSpans spanList = "ledger"
	orderSpans  spanList = "orders"
)

// Period is the time from From up to, but not including, Until. A zero end is open.
type Period struct{ From, Until time.Time }

// endOfTime is after any time that a request can give.
var endOfTime = time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)

func (p Period) end() time.Time { return cmp.Or(p.Until, endOfTime) }

func (p Period) isAllTime() bool { return p.From.IsZero() && p.end().Equal(endOfTime) }

// AddSpans covers the rows that have settled since it last ran.
func (s *Store) AddSpans(ctx context.Context) error {
	return errors.Join(s.addSpans(ctx, ledgerSpans, ledgerIDs), s.addSpans(ctx, orderSpans, orderIDs))
}

func (s *Store) addSpans(ctx context.Context, list spanList, ids numbering) error {
	settled, err := s.settledID(ctx, ids)
	if err != nil {
		return err
	}
	params := sqlc.AddSpansParams{List: string(list), SettledID: settled, SpanRows: spanRows, MaxRows: spansAtOnce * spanRows}
	for {
		added, err := queries.AddSpans(ctx, postgres.Planned(s.db.Reports), params)
		if err != nil || len(added) < spansAtOnce {
			return err
		}
	}
}

// periodSearch narrows a search of a list to a period.
type periodSearch struct {
	list        spanList
	period      Period
	newestFirst bool
	// next returns the ids that follow after and match the list's other filters.
	next func(after, limit int64) ([]int64, error)
}

// run returns what next would, if the list had only the period's rows.
func (s periodSearch) run(ctx context.Context, db postgres.Querier, after, limit int64) (found []int64, err error) {
	if s.period.isAllTime() {
		return s.next(after, limit)
	}
	for round := limit; ; round = min(2*round, maxPeriodRound) {
		after, err = s.skipSpans(ctx, db, after)
		if err != nil {
			return nil, err
		}
		ids, err := s.next(after, round)
		if err != nil {
			return nil, err
		}
		kept, err := queries.KeepInPeriod(ctx, db, sqlc.KeepInPeriodParams{
			List: string(s.list), IDs: ids, FromTime: s.period.From, UntilTime: s.period.end(), NewestFirst: s.newestFirst,
		})
		if err != nil {
			return nil, err
		}
		found = append(found, kept...)
		if int64(len(found)) >= limit {
			return found[:limit], nil
		}
		if int64(len(ids)) < round {
			return found, nil
		}
		after = ids[len(ids)-1]
	}
}

// skipSpans moves a position in the list past the spans that have nothing of the period.
func (s periodSearch) skipSpans(ctx context.Context, db postgres.Querier, after int64) (int64, error) {
	params := sqlc.SkipSpansForwardsParams{After: after, List: string(s.list), FromTime: s.period.From, UntilTime: s.period.end()}
	if s.newestFirst {
		return queries.SkipSpansBackwards(ctx, db, sqlc.SkipSpansBackwardsParams(params))
	}
	return queries.SkipSpansForwards(ctx, db, params)
}
