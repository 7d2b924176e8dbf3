package reports

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"
)

// tick is the finest time that the ledger keeps.
const tick = time.Microsecond

// Moment holds the flags of a report about one moment.
type Moment struct {
	AsOf  string `xor:"moment" placeholder:"TIME" help:"Up to and at this time; now by default. A date alone means the end of that day."`
	Month string `xor:"moment" placeholder:"YYYY-MM" help:"At the end of this month."`
}

// Period holds the flags of a report about a span of time.
type Period struct {
	From  string `xor:"from" placeholder:"TIME" help:"The period's first moment or first day; the start of its last month by default."`
	Until string `xor:"until" placeholder:"TIME" help:"The first moment after the period, or with a date alone its last day; now by default."`
	Month string `xor:"from,until" placeholder:"YYYY-MM" help:"This whole month."`
}

// A bound is a moment or, if nil, now by the service's clock.
type bound = *timestamppb.Timestamp

func (m Moment) bound(b basis) (bound, error) {
	if m.Month != "" {
		month, err := parseMonth(m.Month)
		if err != nil {
			return nil, fmt.Errorf("--month %w", err)
		}
		return timestamppb.New(b.clock.StartOf(month.AddDate(0, 1, 0)).Add(-tick)), nil
	}
	if isNow(m.AsOf) {
		return nil, nil
	}
	start, end, err := b.clock.Span("--as-of", m.AsOf)
	if end.After(start) {
		return timestamppb.New(end.Add(-tick)), err
	}
	return timestamppb.New(start), err
}

func (p Period) bounds(b basis) (from, until bound, err error) {
	if p.Month != "" {
		month, err := parseMonth(p.Month)
		if err != nil {
			return nil, nil, fmt.Errorf("--month %w", err)
		}
		return timestamppb.New(b.clock.StartOf(month)), timestamppb.New(b.clock.StartOf(month.AddDate(0, 1, 0))), nil
	}
	end := b.now
	if !isNow(p.Until) {
		_, end, err = b.clock.Span("--until", p.Until)
		if err != nil {
			return nil, nil, err
		}
		until = timestamppb.New(end)
	}
	last := end.Add(-tick).In(b.clock.Zone)
	start := b.clock.StartOf(time.Date(last.Year(), last.Month(), 1, 0, 0, 0, 0, time.UTC))
	if p.From != "" {
		start, _, err = b.clock.Span("--from", p.From)
		if err != nil {
			return nil, nil, err
		}
	}
	from = timestamppb.New(start)
	if start.After(end) {
		return nil, nil, fmt.Errorf("--from is %s, and the period ends before that, at %s", b.show(from), b.show(until))
	}
	return from, until, nil
}

func isNow(text string) bool { return text == "" || strings.EqualFold(text, "now") }

// parseMonth returns a month's first day, at midnight UTC.
func parseMonth(text string) (time.Time, error) {
	for _, layout := range []string{"2006-1", "2006/1", "200601", "2006年1月"} {
		month, err := time.Parse(layout, text)
		if err == nil {
			return month, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a month such as 2026-11", text)
}

func (b basis) show(at bound) string {
	if at == nil {
		return b.now.In(b.clock.Zone).Format(time.DateTime)
	}
	return at.AsTime().In(b.clock.Zone).Format(time.DateTime)
}

func (b basis) titleAsOf(name string, at bound) string { return name + " as of " + b.show(at) }

func (b basis) titleFor(name string, from, until bound) string {
	return fmt.Sprintf("%s from %s until %s", name, b.show(from), b.show(until))
}
