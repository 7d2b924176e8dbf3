package carrier

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	passed        = "the transfer is past that step"
	transshipment = "it is at a transshipment port"
)

// explain says why a report of the box takes no step.
func (t *track) explain(r *Report) string {
	switch {
	case r.Empty:
		return "the container is empty"
	case r.is(irrelevant, stripping), r.is(gateOut) && !t.provesArrival(r), !r.actual() && !r.expectsArrival():
		return "no step follows from such an event"
	case !t.TakesEvidence():
		return "the transfer is " + t.State.Shown()
	case r.is(hold, release):
		return t.explainCustoms(r)
	case !t.onMainLeg(r.Event) && !r.is(gateOut):
		return "it is not on the main leg"
	case r.Place == "":
		return "it names no UN/LOCODE"
	case r.is(loading, departure):
		return t.explainLeaving(r)
	case !t.atPortOfDischarge(r):
		return t.explainOtherPort(r)
	case r.expectsArrival():
		return t.explainEstimate(r)
	default:
		return t.explainArrival()
	}
}

func (t *track) explainLeaving(r *Report) string {
	atSea := t.State != transfer.Draft && t.State != transfer.Dispatched
	switch {
	case !t.atPortOfLoading(r.Event) && (atSea || t.departed != nil):
		return transshipment
	case !t.atPortOfLoading(r.Event):
		return r.Place + " may be a transshipment port: if the goods set out from there, file it as port_of_loading (FileEvidence)"
	case atSea || t.State == transfer.Dispatched && r.is(loading):
		return passed
	default:
		return t.waitsFor(r)
	}
}

// waitsFor names the step that must come before the report's own.
func (t *track) waitsFor(r *Report) string {
	switch {
	case t.State == transfer.Draft && !r.is(loading):
		return "it waits for the dispatch"
	case t.State == transfer.Dispatched && !r.is(departure):
		return "it waits for the departure"
	default:
		return "it counts towards the transfer's next step"
	}
}

func (t *track) explainOtherPort(r *Report) string {
	if t.mayEndAt(r) {
		return r.Place + " may be a transshipment port: if the main leg ends there, file it as port_of_discharge (FileEvidence)"
	}
	return transshipment
}

// mayEndAt reports whether a port could be that of discharge, for all that is known.
func (t *track) mayEndAt(r *Report) bool {
	abroad := t.Countries.Origin != t.Countries.Destination
	switch {
	case r.Place == "" || t.arrived != nil || t.sailsFrom[r.Place] || abroad && r.country() == t.Countries.Origin:
		return false
	default:
		return t.portOfDischarge == "" || t.nearDestination(r.Event)
	}
}

func (t *track) explainEstimate(r *Report) string {
	switch {
	case t.arrived != nil:
		return "the goods have arrived"
	case r != t.estimate:
		return "a later estimate stands"
	case r.Time.Equal(t.ETA):
		return "that is the transfer's ETA"
	default:
		return "another container is expected later"
	}
}

func (t *track) explainArrival() string {
	if t.State == transfer.CustomsHold && !t.endsHold() || t.held() {
		return "an arrival does not end a customs hold"
	}
	return t.waitsFor(t.arrived)
}

func (t *track) explainCustoms(r *Report) string {
	switch {
	case !t.afterSailing(r):
		return "the goods had not sailed, so it is of export customs"
	case r != t.customs:
		return "customs has spoken again since"
	case t.State == transfer.Draft || t.State == transfer.Dispatched:
		return t.waitsFor(r)
	case r.is(hold) && t.State == transfer.CustomsHold:
		return "the transfer is held already"
	case r.is(hold) && !t.Allows(transfer.HoldAtCustoms):
		return "the transfer passes no customs"
	case r.is(release) && t.State == transfer.CustomsHold && !t.endsHold():
		return "it is older than the hold"
	case r.is(release) && t.cleared() == nil:
		return "it waits for the arrival at the port of discharge"
	default:
		return t.waitsFor(r)
	}
}

// doubted is the actual event that shows the box to be further on than the transfer, if any.
func (t *track) doubted() *Report {
	actual := filter(t.moves, func(r *Report) bool { return r.actual() })
	switch t.State {
	case transfer.Draft:
		return cmp.Or(t.departed, first(actual, func(r *Report) bool { return r.is(loading, departure) }), t.arrived)
	case transfer.Dispatched:
		return cmp.Or(first(actual, func(r *Report) bool { return r.is(departure) }), t.arrived)
	}
	if len(actual) > 0 {
		latest := slices.MaxFunc(actual, byTime)
		if latest.is(arrival, discharge) && t.mayEndAt(latest) {
			return latest
		}
	}
	if t.released() && t.cleared() == nil {
		return t.customs
	}
	return nil
}
