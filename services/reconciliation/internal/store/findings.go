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
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

func scanFinding(row pgx.CollectableRow) (f finding.Record, err error) {
	err = row.Scan(&f.ID, &f.Finding, &f.State, &f.Dismissal, &f.CreateTime, &f.UpdateTime)
	return f, err
}

func (c *change) announce(f finding.Record) { c.events = append(c.events, wire.FindingEvent(f)) }

func (c *change) queueRaise(batch *pgx.Batch, findings []finding.Finding) {
	if len(findings) > 0 {
		postgres.QueueSelect(batch, scanFinding, c.announce, queries.Get("raise_findings"), findings)
	}
}

func (c *change) queueEnd(batch *pgx.Batch, findings []finding.Finding) {
	if len(findings) > 0 {
		postgres.QueueSelect(batch, scanFinding, c.announce, queries.Get("end_findings"),
			postgres.Column(findings, func(f *finding.Finding) string { return string(f.Kind) }),
			postgres.Column(findings, func(f *finding.Finding) string { return f.Subject }))
	}
}

// ReplaceFindings makes the findings of a kind those that a whole check has found, and ends the others.
// ticket, if not nil, may open one for a finding that is new.
func (s *Store) ReplaceFindings(ctx context.Context, kind finding.Kind, found []finding.Finding, ticket func(finding.Finding) *remedy.Ticket) error {
	type lasting struct{ Subject, Summary string }
	known, err := postgres.Select(ctx, s.db.Keyed, pgx.RowToStructByPos[lasting], queries.Get("list_lasting"), kind)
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
			if t := ticket(f); t != nil {
				tickets = append(tickets, t)
			}
		}
	}
	for subject := range summaries {
		ended = append(ended, finding.Finding{Kind: kind, Subject: subject})
	}
	if err != nil || len(changed)+len(ended) == 0 {
		return err
	}
	return s.write(ctx, func(ctx context.Context, c *change) error {
		var batch pgx.Batch
		c.queueEnd(&batch, ended)
		c.queueRaise(&batch, changed)
		c.queueOpen(&batch, tickets)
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
	return feed.List(ctx, s.db.Reports, scanFinding, queries.Get("list_findings"), p.After, f.State, f.Kind, f.Channel, f.Order, p.Limit(), f != Filter{})
}

// DismissFinding leaves one that is not open as it is.
func (s *Store) DismissFinding(ctx context.Context, id int64, why string) (f finding.Record, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) (err error) {
		if f, err = postgres.One(ctx, c, scanFinding, nil, queries.Get("dismiss_finding"), id, why); f.ID != 0 {
			c.announce(f)
		} else if err == nil {
			f, err = postgres.One(ctx, c, scanFinding, &apierr.NotFoundError{Kind: "finding", ID: fmt.Sprint(id)}, queries.Get("get_finding"), id)
		}
		return err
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
	return postgres.Select(ctx, s.db.Reports, pgx.RowToStructByPos[MinuteGap], queries.Get("sum_gaps"))
}

// News is a finding or a ticket that has not been notified.
type News struct {
	Ticket         bool
	ID             int64
	Kind           finding.Kind
	Summary, About string
	Open           bool
}

// Notify hands send all news that is older than some age, and marks it as notified unless that fails.
func (s *Store) Notify(ctx context.Context, age time.Duration, send func([]News) error) error {
	news, err := postgres.Select(ctx, s.db.Reports, pgx.RowToStructByPos[News], queries.Get("list_news"), age)
	if err != nil || len(news) == 0 {
		return err
	}
	ids := map[bool][]int64{}
	for _, n := range news {
		ids[n.Ticket] = append(ids[n.Ticket], n.ID)
	}
	if err := send(slices.DeleteFunc(news, func(n News) bool { return !n.Open })); err != nil {
		return err
	}
	return errors.Join(s.exec(ctx, "mark_findings_notified", ids[false]), s.exec(ctx, "mark_tickets_notified", ids[true]))
}
