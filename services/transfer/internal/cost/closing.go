package cost

import (
	"strconv"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Closing says up to when the books are closed, and what the closed figures were made from.
type Closing struct {
	Until        time.Time
	TimeZone     string
	LedgerID     int64
	LedgerTime   time.Time
	CostSequence int64
}

func (c Closing) equal(other Closing) bool {
	return c.Until.Equal(other.Until) && c.TimeZone == other.TimeZone && c.LedgerID == other.LedgerID && c.CostSequence == other.CostSequence
}

// Journal is where the journal of costs stands.
type Journal struct {
	Head int64
	// LastClosing has the sequence LastClosingAt, which is 0 before the first.
	LastClosing   Closing
	LastClosingAt int64
}

// Admit decides on a closing by a caller who last saw the one at a sequence. A repeat is not new.
// The same months closed from other figures are no repeat: that caller must learn whose stand.
func (j Journal) Admit(c Closing, seen int64) (isNew bool, err error) {
	switch {
	case j.LastClosingAt != 0 && j.LastClosing.equal(c):
		return false, nil
	case seen != j.LastClosingAt:
		return false, &apierr.StaleError{Field: "after_sequence", Seen: strconv.FormatInt(seen, 10), Current: strconv.FormatInt(j.LastClosingAt, 10)}
	case c.CostSequence > j.Head:
		return false, apierr.Invalid("closing.cost_sequence", "is past the last cost record, which is %d", j.Head)
	default:
		return true, nil
	}
}
