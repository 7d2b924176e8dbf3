package platform

import "time"

// Poll is where the fetching of a channel's orders stands. Its JSON form is stored.
type Poll struct {
	// Window is the one being paged through, if it has a token.
	Window Window `json:"window,omitzero"`
	// Reached is where the last whole window ended, and Swept where the last one did that looked further back.
	Reached time.Time `json:"reached,omitzero"`
	Swept   time.Time `json:"swept,omitzero"`
	Sweep   bool      `json:"sweep,omitzero"`
	// OpenUntil is up to when the first import leaves out orders that are over.
	OpenUntil time.Time `json:"open_until,omitzero"`
	// CaughtUp is when the first import finished.
	CaughtUp time.Time `json:"caught_up,omitzero"`
	// ReturnsFrom is set for a connection that is older than the following of returns.
	ReturnsFrom time.Time `json:"returns_from,omitzero"`
	// Covers is the Limits.Covers that the open orders have been imported for.
	Covers    string    `json:"covers,omitzero"`
	LongSweep LongSweep `json:"long_sweep,omitzero"`
}

// LongSweep is where the search for orders that showed hours late stands.
type LongSweep struct {
	Window Window `json:"window,omitzero"`
	// Through is when the last whole one began.
	Through time.Time `json:"through,omitzero"`
}
