package replenishment

import (
	"math"
	"slices"
	"time"
)

const (
	// MaxSamples is how many of a route's deliveries its lead time is measured on.
	MaxSamples = 10
	// shortestLead tells a delivery from goods that were entered and received in one sitting.
	shortestLead = time.Hour
)

// Route is how goods reach a warehouse: from another one, or from a supplier.
type Route struct {
	Warehouse, Origin WarehouseID
	Supplier          string
}

// Basis is what a lead time goes by.
type Basis string

const (
	Set      Basis = "set"
	Measured Basis = "measured"
	Expected Basis = "expected"
	Default  Basis = "default"
)

// LeadTime is how long goods take from being ordered to being on the shelf.
type LeadTime struct {
	Days    int
	Basis   Basis
	Samples int
}

// Timings are what is known of how long a route takes.
type Timings struct {
	// Set is in days, and 0 if nobody has set it.
	Set int
	// Deliveries is how many the route has had.
	Deliveries int64
	// Taken is by the latest deliveries that have come, and Expected by the ETAs of those that have not.
	Taken, Expected []time.Duration
}

func (t Timings) leadTime(policy Policy) LeadTime {
	switch {
	case t.Set > 0:
		return LeadTime{Days: t.Set, Basis: Set}
	case len(t.Taken) > 0:
		return LeadTime{medianDays(t.Taken), Measured, len(t.Taken)}
	case len(t.Expected) > 0:
		return LeadTime{medianDays(t.Expected), Expected, len(t.Expected)}
	default:
		return LeadTime{Days: policy.DefaultLead, Basis: Default}
	}
}

// medianDays is not moved by one container that sat in customs, as a mean would be.
func medianDays(durations []time.Duration) int {
	sorted := slices.Sorted(slices.Values(durations))
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	days := math.Round((low.Hours() + high.Hours()) / 2 / 24)
	return min(max(1, int(days)), forever)
}

// Receipt is units that came at some moment.
type Receipt struct {
	At    time.Time
	Units int64
}

// ShelfTime returns when half of a delivery's units had come, so that neither an early sample nor a late
// remainder sets its lead time. It is zero if that is still to be, or shows nothing about how long goods take.
func ShelfTime(start time.Time, units int64, receipts []Receipt) time.Time {
	var come int64
	for _, receipt := range slices.SortedFunc(slices.Values(receipts), func(a, b Receipt) int { return a.At.Compare(b.At) }) {
		come += receipt.Units
		if come == 0 || 2*come < units {
			continue
		}
		if receipt.At.Sub(start) < shortestLead {
			break
		}
		return receipt.At
	}
	return time.Time{}
}
