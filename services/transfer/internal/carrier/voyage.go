package carrier

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	day = 24 * time.Hour
	// lateEntry is how long before it was entered a transfer without a date may have set out. No box
	// comes back from one voyage and is packed for the next so quickly.
	lateEntry = 3 * day
	// lateDeparture is the same for a departure. Export customs has done its work before that.
	lateDeparture = day
	// scacLength is that of the carrier's code, which some write before the number of a bill of lading.
	scacLength = 4
)

// Countries are those of a transfer's warehouses.
type Countries struct{ Origin, Destination string }

// Voyage is what is known of a transfer apart from its carrier's events.
type Voyage struct {
	transfer.Head
	Countries Countries
	// Timeline has the entries of Steps that were not refused, in the order reported.
	Timeline []transfer.Entry
	Refused  Refusals
}

// Refusals has the message for each request that was just made and refused.
type Refusals map[transfer.RequestID]string

// Steps are those that a Voyage needs from the timeline.
var Steps = []transfer.Step{
	transfer.Create, transfer.FileEvidence, transfer.Dispatch, transfer.Depart, transfer.UpdateETA,
	transfer.HoldAtCustoms, transfer.ClearCustoms, transfer.CarrierEvent,
}

// undated reports whether a step was reported without its time.
func undated(e transfer.Entry) bool { return e.OccurredAt.Equal(e.RecordTime) }

// earliest is when a step may have happened, which is up to late before its report if it is undated.
func earliest(e transfer.Entry, late time.Duration) time.Time {
	if undated(e) && !e.OccurredAt.IsZero() {
		return e.OccurredAt.Add(-late)
	}
	return e.OccurredAt
}

// departure is the step that put the transfer on its main leg. It is zero before that.
func (v Voyage) departure() transfer.Entry {
	for _, e := range v.Timeline {
		if e.State == transfer.OnOcean {
			return e
		}
	}
	return transfer.Entry{}
}

// beginning is the step before which the containers held other goods: a dispatch that someone has
// dated, or else the creation.
func (v Voyage) beginning() (began transfer.Entry) {
	for _, e := range v.Timeline {
		_, fromCarrier := e.RequestID.CarrierEvent()
		if e.Step == transfer.Create || e.Step == transfer.Dispatch && !undated(e) && !fromCarrier {
			began = e
		}
	}
	return began
}

// ofEarlierVoyage gives the benefit of a late entry only to events that came after it.
func (v Voyage) ofEarlierVoyage(r *Report, began transfer.Entry) bool {
	cameFirst := r.Received.Before(v.CreateTime) && r.occurred().Before(began.OccurredAt)
	return (cameFirst || r.Time.Before(earliest(began, lateEntry))) && !v.namesBill(r.Event)
}

// boxes are the numbers of the containers. Goods that name none travel as one box with no number.
func (v Voyage) boxes() []string {
	if len(v.Containers) == 0 {
		return []string{""}
	}
	numbers := make([]string, len(v.Containers))
	for i, c := range v.Containers {
		numbers[i] = c.Number
	}
	return numbers
}

func (v Voyage) bills() []string {
	return distinct([]string{transfer.Compact(v.Documents.BillOfLading), transfer.Compact(v.Documents.MasterBillOfLading)})
}

// namesBill reports whether the event has the transfer's bill of lading, and so is of its voyage.
func (v Voyage) namesBill(e Event) bool {
	return slices.ContainsFunc(v.bills(), func(own string) bool {
		return own == e.DocumentID || slices.ContainsFunc(e.BillsOfLading, func(named string) bool { return sameBill(own, named) })
	})
}

func sameBill(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	prefix, ends := strings.CutSuffix(a, b)
	return ends && (prefix == "" || len(prefix) == scacLength && !strings.ContainsAny(prefix, "0123456789"))
}

// namesOtherBill reports whether the event is of another voyage, or of a forwarder's master bill.
func (v Voyage) namesOtherBill(e Event) bool {
	return len(e.BillsOfLading) > 0 && len(v.bills()) > 0 && !v.namesBill(e)
}

// covers reports whether an event tells of one of the boxes.
func (v Voyage) covers(e Event, box string) bool {
	if box == "" || len(e.Containers) == 0 {
		return v.namesBill(e)
	}
	return slices.Contains(e.Containers, box)
}

var mainLegs = map[transfer.Mode]string{transfer.Ocean: "VESSEL", "rail": "RAIL", "road": "TRUCK"}

// onMainLeg tells the ship's movements from those of the trucks and trains at either end.
func (v Voyage) onMainLeg(e Event) bool {
	if e.Empty || !e.is(loading, departure, arrival, discharge) {
		return false
	}
	if e.Mode == "BARGE" && v.Mode == transfer.Ocean {
		return e.Place != "" && (e.Place == v.Documents.PortOfLoading || e.Place == v.Documents.PortOfDischarge)
	}
	return e.Mode == "" || e.Mode == mainLegs[v.Mode]
}

// atPortOfLoading needs no port on file in the origin's country: whichever port of that a box has
// left, it is on its way.
func (v Voyage) atPortOfLoading(e Event) bool {
	if v.Documents.PortOfLoading != "" {
		return e.Place == v.Documents.PortOfLoading
	}
	return e.Place != "" && e.country() == v.Countries.Origin
}

// nearDestination reports whether a place is in the country where the main leg should end.
func (v Voyage) nearDestination(e Event) bool {
	return e.Place != "" && (e.country() == v.Countries.Destination || e.country() == countryOf(v.Documents.PortOfDischarge))
}
