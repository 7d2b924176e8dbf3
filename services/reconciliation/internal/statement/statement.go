// Package statement holds finance statements against the refunds and coupons on record.
package statement

import (
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Statement is the finance system's list of a period's refunds and coupons.
type Statement struct {
	Scope
	Lines    []Line
	Revision etag.Revision
}

// Scope is what a statement is complete for.
type Scope struct {
	ID         string
	Start, End time.Time
	// Channels is empty for all.
	Channels    []finding.ChannelID
	RefundsOnly bool
}

// Line is one refund or coupon on a statement.
type Line struct {
	finding.OrderKey
	Coupon bool
	money.Money
	// PlatformFulfilled means that the platform shipped the order, and refunds it without telling.
	PlatformFulfilled bool
}

// Covers reports whether a refund, or a coupon, of a channel belongs on the statement.
func (s Scope) Covers(channel finding.ChannelID, coupon bool) bool {
	if coupon && s.RefundsOnly {
		return false
	}
	return len(s.Channels) == 0 || slices.Contains(s.Channels, channel)
}

// CheckApart refuses a statement that could have the same refund as another.
func (s Scope) CheckApart(others []Scope) error {
	for _, other := range others {
		sameTime := s.Start.Before(other.End) && other.Start.Before(s.End)
		sameChannel := len(s.Channels) == 0 || slices.ContainsFunc(s.Channels, func(c finding.ChannelID) bool { return other.Covers(c, false) })
		if other.ID == s.ID || !sameTime || !sameChannel {
			continue
		}
		if len(other.Channels) == 0 {
			return apierr.Invalid("start_time", "and end_time overlap the statement %q, which covers every channel: use its id to replace it, or to name its channels", other.ID)
		}
		return apierr.Invalid("start_time", "and end_time overlap the statement %q, whose lines would count twice: use its id to replace it", other.ID)
	}
	return nil
}

// Same reports whether two statements have the same scope and, in any order, the same lines.
func (s Statement) Same(other Statement) bool {
	return s.Start.Equal(other.Start) && s.End.Equal(other.End) && s.RefundsOnly == other.RefundsOnly &&
		slices.Equal(s.Channels, other.Channels) && maps.Equal(s.tally(), other.tally())
}

func (s Statement) tally() map[Line]int {
	counts := map[Line]int{}
	for _, line := range s.Lines {
		counts[line]++
	}
	return counts
}

// Coverage is the scopes of all statements, by their start.
type Coverage []Scope

// includes reports whether a payout must be on one of the statements, whenever it was posted.
func (c Coverage) includes(channel finding.ChannelID, p Payout) bool {
	reached := p.Earliest
	for _, s := range c {
		if s.Start.After(reached) {
			return false
		}
		if s.End.After(reached) && s.Covers(channel, p.Coupon) {
			reached = s.End
		}
		if reached.After(p.Latest) {
			return true
		}
	}
	return false
}
