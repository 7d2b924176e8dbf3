package store

import (
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// News is a finding or a ticket that has not been notified.
type News struct {
	Ticket         bool
	ID             int64
	Kind           finding.Kind
	Summary, About string
}

// Notify hands send all news that is older than some age, and marks it as notified unless that fails.
func (s *Store) Notify(ctx context.Context, age time.Duration, send func([]News) error) error {
	rows, err := queries.ListNews(ctx, s.db.Reports, age)
	if err != nil || len(rows) == 0 {
		return err
	}
	var open []News
	var findings, tickets []int64
	for _, row := range rows {
		if row.IsTicket {
			tickets = append(tickets, row.ID)
		} else {
			findings = append(findings, row.ID)
		}
		if row.IsOpen {
			open = append(open, News{Ticket: row.IsTicket, ID: row.ID, Kind: row.Kind, Summary: row.Summary, About: row.About})
		}
	}
	err = send(open)
	if err != nil {
		return err
	}
	return errors.Join(exec(ctx, s, queries.MarkFindingsNotified, findings), exec(ctx, s, queries.MarkTicketsNotified, tickets))
}
