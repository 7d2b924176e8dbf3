package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

const codeUnknownZone = "22023"

// KnowsZone reports whether PostgreSQL tells the same time in a zone as Go does, in summer and in winter.
// It has a zone database of its own, and takes a name such as CET for an offset with no daylight saving.
func (s *Store) KnowsZone(ctx context.Context, zone *time.Location) (bool, error) {
	now := time.Now().In(zone)
	for _, moment := range []time.Time{now, now.AddDate(0, -4, 0), now.AddDate(0, -8, 0)} {
		offset, err := queries.GetZoneOffset(ctx, s.db.Reports, sqlc.GetZoneOffsetParams{Moment: moment, TimeZone: zone.String()})
		if postgres.Code(err) == codeUnknownZone {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		_, wanted := moment.Zone()
		if int(offset) != wanted {
			return false, nil
		}
	}
	return true, nil
}

// MonthStart is the first moment of the month that a moment is in.
func (s Snapshot) MonthStart(ctx context.Context, moment time.Time) (time.Time, error) {
	return queries.GetMonthStart(ctx, s.tx, sqlc.GetMonthStartParams{Moment: moment, TimeZone: s.TimeZone})
}
