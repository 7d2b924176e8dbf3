package stock

import "github.com/tallyport/tallyport/pkg/caller"

// Event tells the feed's readers what a command did.
type Event struct {
	Caller caller.ID
	// Rows are those whose figures changed, as the command left them.
	Rows    []Row
	Payload Payload
}

// Payload is one of the types below.
type Payload interface{ payload() }

type (
	RowChanged struct {
		Cause  Cause
		Reason string
	}
	ReservationChanged struct {
		Cause       Cause
		Reservation *Reservation
		Reason      string
	}
	AllotmentChanged struct {
		Cause     Cause
		Allotment Allotment
	}
	Moved struct {
		Transfer TransferID
		Reason   string
	}
	LotChanged struct {
		Lot    Lot
		Reason string
	}
	ShortfallChanged struct {
		Row      Row
		Previous int64
	}
)

func (RowChanged) payload()         {}
func (ReservationChanged) payload() {}
func (AllotmentChanged) payload()   {}
func (ShortfallChanged) payload()   {}
func (Moved) payload()              {}
func (LotChanged) payload()         {}
