package catalogue

import (
	"cmp"
	"time"
)

const (
	// wholeInterval is how often everything is fetched. Only that finds all that has gone.
	wholeInterval = 24 * time.Hour
	// pollsPerChanges is how many polls of orders there are to one fetch of changes.
	pollsPerChanges = 4
	// overlap is how long a change is given to show in its platform's search.
	overlap = time.Minute
	// minGap is the least time between two fetches of changes, however often they are asked for.
	minGap = 2 * time.Second
)

// Kind is which of the two passes is meant. They take turns, so a long one holds up no news.
type Kind string

const (
	Whole   Kind = "whole"
	Changes Kind = "changes"
)

// Pass is one way through a platform's offers.
type Pass struct {
	// Began is zero unless it is under way. Last is when the last one began that came to its end.
	Began time.Time `json:"began,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Cursor is the adapter's own.
	Cursor string `json:"cursor,omitzero"`
	// Error is why its last page failed, and Remark what it had to leave out.
	Error  string `json:"error,omitzero"`
	Remark string `json:"remark,omitzero"`
}

// Progress is where the fetching of a channel's listings stands. Its JSON form is stored.
type Progress struct {
	// Account stands for the shop and marketplaces that were fetched.
	Account string `json:"account"`
	// Round counts the passes through everything. An offer that the last one did not see is missing.
	Round   int64 `json:"round"`
	Whole   Pass  `json:"whole"`
	Changes Pass  `json:"changes"`
	// Since is up to when changes are in, or will be once the first round has ended.
	Since time.Time `json:"since,omitzero"`
	// Found means that the platform has listed an offer at some time.
	Found bool `json:"found,omitzero"`
}

// Asked is when someone last wanted each pass: an operator, or an order with an unknown listing.
type Asked struct{ Whole, Changes time.Time }

// For starts anew if the connection is now to another account.
func (p Progress) For(account string) Progress {
	if account == p.Account {
		return p
	}
	return Progress{Account: account, Round: p.Round}
}

func (p *Progress) Pass(kind Kind) *Pass {
	if kind == Whole {
		return &p.Whole
	}
	return &p.Changes
}

// IsDue reports whether a pass has a page to fetch.
func (p Progress) IsDue(kind Kind, asked Asked, pollInterval time.Duration, now time.Time) bool {
	switch age := now.Sub(p.Since); {
	case !p.Pass(kind).Began.IsZero():
		return true
	case kind == Whole:
		return now.Sub(p.Whole.Last) >= wholeInterval || asked.Whole.After(p.Whole.Last)
	case p.Since.IsZero(), age < minGap:
		return false
	case !p.Whole.Began.IsZero() && asked.Whole.After(p.Whole.Began) && asked.Whole.After(p.Since): // the next round may be far off
		return true
	default:
		return age >= pollsPerChanges*pollInterval || asked.Changes.After(p.Since)
	}
}

// Begin starts a pass, unless it is under way.
func (p *Progress) Begin(kind Kind, now time.Time) {
	pass := p.Pass(kind)
	if !pass.Began.IsZero() {
		return
	}
	pass.Began, pass.Cursor, pass.Remark = now, "", ""
	if kind == Whole {
		p.Round, p.Since = p.Round+1, cmp.Or(p.Since, now)
	}
}

// From is the earliest change that a pass asks for. It is zero for everything.
func (p Progress) From(kind Kind) time.Time {
	if kind == Whole {
		return time.Time{}
	}
	return p.Since.Add(-overlap)
}

// Advance notes a page that has been fetched. With no cursor after it, it was the last.
func (p *Progress) Advance(kind Kind, cursor string) {
	pass := p.Pass(kind)
	pass.Cursor, pass.Error = cursor, ""
	if cursor != "" {
		return
	}
	pass.Last, pass.Began = pass.Began, time.Time{}
	if kind == Changes {
		p.Since = pass.Last
	}
}

// Fetched is as of when all of the platform's listings are known. It is zero until they have been.
func (p Progress) Fetched() time.Time {
	if p.Whole.Last.IsZero() || p.Whole.Last.After(p.Since) {
		return p.Whole.Last
	}
	return p.Since
}

// Complete reports whether an offer that is not known can be taken not to exist. A platform that
// has never listed anything is not believed.
func (p Progress) Complete() bool { return p.Found && !p.Whole.Last.IsZero() }

// Problem is why listings are not fetched, or not all of them.
func (p Progress) Problem() string {
	return cmp.Or(p.Whole.Error, p.Changes.Error, p.Whole.Remark, p.Changes.Remark)
}
