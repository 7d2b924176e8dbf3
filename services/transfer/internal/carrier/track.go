package carrier

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// roundTrip is how long after its departure a box that sails from the origin has been there and back.
const roundTrip = 20 * day

// track is what the carrier has said of one box on the transfer's voyage.
type track struct {
	Voyage
	box string
	// reports are sorted by the time of the event, and moves are those of them on the main leg.
	reports, moves []*Report
	// sailsFrom has the ports that the box has left by the main leg, or is to.
	sailsFrom map[string]bool
	// portOfDischarge is empty if it cannot be told.
	portOfDischarge string

	// earliestDeparture is the earliest that the transfer's own timeline has it depart.
	earliestDeparture time.Time

	// These are nil until they are reported. customs is the last hold or release since the departure.
	loaded, departed, arrived, customs *Report
	// estimate is the last that was made, while the box has not arrived.
	estimate *Report
}

// newTrack takes the reports of the transfer's voyage and of later ones, sorted by time.
func newTrack(v Voyage, box string, reports []*Report) *track {
	t := &track{Voyage: v, box: box, sailsFrom: map[string]bool{}}
	t.earliestDeparture = earliest(v.departure(), lateDeparture)
	t.reports = filter(reports, func(r *Report) bool { return v.covers(r.Event, box) })
	t.dropLaterVoyages()
	t.moves = filter(t.reports, func(r *Report) bool { return v.onMainLeg(r.Event) })
	for _, r := range t.moves {
		if r.is(loading, departure) {
			t.sailsFrom[r.Place] = true
		}
	}
	t.portOfDischarge = cmp.Or(v.Documents.PortOfDischarge, t.lastPortOfCall())

	t.loaded = first(t.moves, func(r *Report) bool { return r.actual() && r.is(loading) && v.atPortOfLoading(r.Event) })
	t.departed = first(t.moves, func(r *Report) bool { return r.actual() && r.is(departure) && v.atPortOfLoading(r.Event) })
	t.arrived = first(t.reports, t.provesArrival)
	t.customs = t.lastWordOfCustoms()
	if t.arrived == nil {
		t.estimate = t.lastEstimate()
	}
	return t
}

// dropLaterVoyages keeps, of what follows the voyage's end, only what names the bill of lading.
func (t *track) dropLaterVoyages() {
	end := t.endOfVoyage()
	later := filter(t.reports[end:], func(r *Report) bool { return t.namesBill(r.Event) })
	t.reports = slices.Concat(t.reports[:end], later)
}

// endOfVoyage counts the reports until the box was emptied at the destination, or set out again.
func (t *track) endOfVoyage() int {
	sailed := t.departure().OccurredAt
	landed := false
	for i, r := range t.reports {
		moved := r.actual() && t.onMainLeg(r.Event)
		setsOut := moved && r.is(loading, departure) && t.atPortOfLoading(r.Event)
		switch {
		case landed && r.actual() && (r.Empty || r.is(stripping)):
			return i + 1
		case setsOut && !sailed.IsZero() && r.Time.Sub(sailed) > roundTrip:
			return i
		case setsOut && sailed.IsZero() && r.is(departure):
			sailed = r.Time
		case moved && r.is(arrival, discharge) && t.nearDestination(r.Event):
			landed = true
		}
	}
	return len(t.reports)
}

// lastPortOfCall is the port of discharge of a transfer that names none: the last in the
// destination's country that the box does not sail on from. Within one country, any port could be it.
func (t *track) lastPortOfCall() string {
	if t.Countries.Origin == t.Countries.Destination {
		return ""
	}
	calls := map[string]*Report{}
	for _, r := range t.moves {
		known := calls[r.Place]
		if !r.is(arrival, discharge) || !t.nearDestination(r.Event) || t.sailsFrom[r.Place] || known != nil && known.actual() {
			continue
		}
		if known == nil || r.actual() || byMaking(r, known) > 0 {
			calls[r.Place] = r
		}
	}
	if len(calls) == 0 {
		return ""
	}
	// A port where the box is still expected lies ahead, however stale the estimate.
	return slices.MaxFunc(slices.Collect(maps.Values(calls)), func(a, b *Report) int {
		return cmp.Or(compareFlags(!a.actual(), !b.actual()), byTime(a, b))
	}).Place
}

func (t *track) atPortOfDischarge(r *Report) bool {
	return r.Place != "" && r.Place == t.portOfDischarge
}

// portInDoubt reports whether the box has only been seen to reach the destination's country, where
// it may yet change ships. The carrier's plan, a gate-out or customs' release settles that.
func (t *track) portInDoubt() bool {
	if t.Documents.PortOfDischarge != "" || t.released() {
		return false
	}
	return !slices.ContainsFunc(t.reports, func(r *Report) bool {
		return t.atPortOfDischarge(r) && (r.expectsArrival() || r.is(gateOut) && t.provesArrival(r))
	})
}

func (t *track) provesArrival(r *Report) bool {
	landed := t.onMainLeg(r.Event) && r.is(arrival, discharge) || r.is(gateOut) && !r.Empty
	return landed && r.actual() && t.atPortOfDischarge(r)
}

// sailed is the time that parts export customs from import customs, since their events name no place.
// It is zero before the departure.
func (t *track) sailed() time.Time {
	if t.departed != nil {
		return t.departed.Time
	}
	reported := t.earliestDeparture
	if t.arrived != nil && (reported.IsZero() || t.arrived.Time.Before(reported)) {
		return t.arrived.Time
	}
	return reported
}

func (t *track) afterSailing(r *Report) bool {
	sailed := t.sailed()
	return !sailed.IsZero() && !r.Time.Before(sailed)
}

func (t *track) lastWordOfCustoms() *Report {
	words := filter(t.reports, func(r *Report) bool { return r.actual() && r.is(hold, release) && t.afterSailing(r) })
	if len(words) == 0 {
		return nil
	}
	return words[len(words)-1]
}

func (t *track) lastEstimate() *Report {
	estimates := filter(t.moves, func(r *Report) bool { return r.expectsArrival() && t.atPortOfDischarge(r) })
	if len(estimates) == 0 {
		return nil
	}
	return slices.MaxFunc(estimates, byMaking)
}

func (t *track) held() bool { return t.customs != nil && t.customs.is(hold) }

func (t *track) released() bool { return t.customs != nil && t.customs.is(release) }

// endsHold reports whether the box was released after the transfer was held.
func (t *track) endsHold() bool {
	return t.released() && !t.customs.Time.Before(t.StateTime.Truncate(time.Second))
}

// cleared is the later of the box's arrival and its release, once it may leave the port. Unless the
// box is held, its arrival is enough here: the step still needs the release document on file.
func (t *track) cleared() *Report {
	switch {
	case t.held():
		return nil
	case !t.released():
		return t.arrived
	case t.arrived != nil:
		return slices.MaxFunc([]*Report{t.arrived, t.customs}, byTime)
	case len(t.moves) == 0: // no arrival will come from a carrier that tells nothing of the ship
		return t.customs
	default: // customs may release goods that are still at sea
		return nil
	}
}

// byTime is a total order, so that every replica picks the same report.
func byTime(a, b *Report) int {
	return cmp.Or(a.Time.Compare(b.Time), a.made().Compare(b.made()), a.Received.Compare(b.Received), cmp.Compare(a.Key, b.Key))
}

// byMaking puts an estimate after a plan that was made with it.
func byMaking(a, b *Report) int {
	return cmp.Or(a.made().Compare(b.made()), compareFlags(a.Classifier == "EST", b.Classifier == "EST"), a.Received.Compare(b.Received), byTime(a, b))
}

// compareFlags puts false first.
func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

func filter(reports []*Report, keep func(*Report) bool) []*Report {
	return slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool { return !keep(r) })
}

func first(reports []*Report, wanted func(*Report) bool) *Report {
	i := slices.IndexFunc(reports, wanted)
	if i < 0 {
		return nil
	}
	return reports[i]
}
