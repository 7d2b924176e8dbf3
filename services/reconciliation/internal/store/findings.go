package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

// findingRow is what each statement that reads findings returns.
type findingRow = struct {
	ID                     int64
	Finding                finding.Finding
	State                  finding.State
	Dismissal              string
	CreateTime, UpdateTime time.Time
}

func toFinding[R ~findingRow](r R) finding.Record {
	row := findingRow(r)
	return finding.Record{ID: row.ID, Finding: row.Finding, State: row.State, Dismissal: row.Dismissal, CreateTime: row.CreateTime, UpdateTime: row.UpdateTime}
}

func (c *change) announce(f finding.Record) { c.events = append(c.events, wire.FindingEvent(f)) }

// queueFindings ends some findings, and then raises others.
func (c *change) queueFindings(batch *pgx.Batch, ended, raised []finding.Finding) error {
	if len(ended) > 0 {
		params := sqlc.EndFindingsParams{
			Kinds:    postgres.Column(ended, func(f *finding.Finding) string { return string(f.Kind) }),
			Subjects: postgres.Column(ended, func(f *finding.Finding) string { return f.Subject }),
		}
		postgres.QueueRows(batch, queries.EndFindings, params, func(row sqlc.EndFindingsRow) { c.announce(toFinding(row)) })
	}
	texts, err := documents(raised)
	if err != nil || len(texts) == 0 {
		return err
	}
	postgres.QueueRows(batch, queries.RaiseFindings, texts, func(row sqlc.RaiseFindingsRow) {
		if row.IsNew {
			c.announce(finding.Record{ID: row.ID, Finding: row.Finding, State: row.State, CreateTime: row.CreateTime, UpdateTime: row.UpdateTime})
		}
	})
	return nil
}

// saveFindings is queueFindings in a round trip of its own.
func (c *change) saveFindings(ctx context.Context, ended, raised []finding.Finding) error {
	var batch pgx.Batch
	err := c.queueFindings(&batch, ended, raised)
	if err != nil {
		return err
	}
	return c.send(ctx, &batch)
}

// ReplaceFindings makes the findings of a kind those that a whole check has found, and ends the others.
// ticket, if not nil, may open one for a finding that is new.
func (s *Store) ReplaceFindings(ctx context.Context, kind finding.Kind, found []finding.Finding, ticket func(finding.Finding) *remedy.Ticket) error {
	known, err := queries.ListLasting(ctx, s.db.Keyed, kind)
	if err != nil {
		return err
	}
	summaries := map[string]string{}
	for _, l := range known {
		summaries[l.Subject] = l.Summary
	}
	var changed, ended []finding.Finding
	var tickets []*remedy.Ticket
	slices.SortStableFunc(found, func(a, b finding.Finding) int { return cmp.Compare(a.Subject, b.Subject) })
	for _, f := range slices.CompactFunc(found, func(a, b finding.Finding) bool { return a.Subject == b.Subject }) {
		f.Kind = kind
		summary, lasts := summaries[f.Subject]
		delete(summaries, f.Subject)
		if summary != f.Summary {
			changed = append(changed, f)
		}
		if !lasts && ticket != nil {
			t := ticket(f)
			if t != nil {
				tickets = append(tickets, t)
			}
		}
	}
	for subject := range summaries {
		ended = append(ended, finding.Finding{Kind: kind, Subject: subject})
	}
	if len(changed)+len(ended) == 0 {
		return nil
	}
	return s.write(ctx, func(ctx context.Context, c *change) error {
		var batch pgx.Batch
		err := c.queueFindings(&batch, ended, changed)
		if err != nil {
			return err
		}
		c.queueOpenTickets(&batch, tickets)
		return c.send(ctx, &batch)
	})
}

// Filter narrows a list. A zero field matches everything.
type Filter struct {
	State    string
	Kind     finding.Kind
	OpenOnly bool
	finding.OrderKey
}

func (s *Store) Findings(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[finding.Record], error) {
	params := sqlc.ListFindingsParams{
		Filtered: f != Filter{}, State: f.State, Kind: string(f.Kind), ChannelID: string(f.Channel), OrderID: string(f.Order),
		After: p.After, MaxRows: int64(p.Limit()),
	}
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListFindings, params, toFinding)
}

// DismissFinding leaves one that is not open as it is.
func (s *Store) DismissFinding(ctx context.Context, id int64, why string) (f finding.Record, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) error {
		dismissed, err := queries.DismissFinding(ctx, c, sqlc.DismissFindingParams{ID: id, Dismissal: why})
		if err == nil {
			f = toFinding(dismissed)
			c.announce(f)
		}
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		unchanged, err := queries.GetFinding(ctx, c, id)
		f = toFinding(unchanged)
		return postgres.IfNoRows(err, &apierr.NotFoundError{Kind: "finding", ID: fmt.Sprint(id)})
	})
	return f, err
}

// MinuteGap is what the orders of one minute that differ in a SKU come to.
type MinuteGap struct {
	Channel finding.ChannelID
	finding.Gap
	Orders int64
}

func (s *Store) MinuteGaps(ctx context.Context) ([]MinuteGap, error) {
	rows, err := queries.SumGaps(ctx, s.db.Reports)
	return postgres.Convert(rows, func(row sqlc.SumGapsRow) MinuteGap {
		gap := finding.Gap{Minute: row.Minute, SKU: sku.Master(row.SKU), Ordered: row.Ordered, Deducted: row.Deducted}
		return MinuteGap{Channel: finding.ChannelID(row.ChannelID), Gap: gap, Orders: row.Orders}
	}), err
}
