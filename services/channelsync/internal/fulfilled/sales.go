package fulfilled

import (
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

const (
	// overlap is how far a report reaches back before the last. Sellers find shipments added a week late.
	overlap = 10 * 24 * time.Hour
	// maxPeriod is within the month that Amazon allows a report.
	maxPeriod = 28 * 24 * time.Hour
)

// Sale is units of one listing that the platform has shipped together.
type Sale struct {
	Order order.ID
	// ID tells it from the order's other sales.
	ID          string
	Listing     sku.Listing
	Quantity    int64
	Marketplace string
	Shipped     time.Time
	// Waiting says why it is not in the ledger yet, once that has been tried.
	Waiting string
}

// Period is the time of a report's shipments.
type Period struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Sales is how far the platform's reports of shipments have been read.
type Sales struct {
	// Report is the one that is being made, if any.
	Report string `json:"report,omitzero"`
	// Period is that of the latest report, which was asked for at Requested.
	Period    Period    `json:"period,omitzero"`
	Requested time.Time `json:"requested,omitzero"`
	// Through is where the last report that was read ended.
	Through time.Time `json:"through,omitzero"`
	Error   string    `json:"error,omitzero"`
}

// NextPeriod is what to ask for. It never begins before the cut-over.
func (s Sales) NextPeriod(cutOver, now time.Time) Period {
	from := stamp.Latest(cutOver, s.Through.Add(-overlap))
	return Period{From: from, Until: from.Add(min(maxPeriod, now.Sub(from)))}
}

// IsBehind reports whether the latest report stopped short of the time at which it was asked for.
func (s Sales) IsBehind() bool { return s.Period.Until.Sub(s.Period.From) == maxPeriod }

// Read notes that the report's sales are stored.
func (s Sales) Read() Sales {
	s.Report, s.Through, s.Error = "", s.Period.Until, ""
	return s
}

// Cancelled notes that the platform made no report, for want of data or because it was asked too soon.
// The period is asked for again, for as long as one report can hold it and what follows.
func (s Sales) Cancelled() Sales {
	if s.IsBehind() {
		return s.Read()
	}
	s.Report, s.Error = "", ""
	return s
}
