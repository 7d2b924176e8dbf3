// Package carrier reads carriers' DCSA Track & Trace events, and works out what they mean for a
// transfer. It goes by all of a transfer's events each time, so their order of arrival does not matter.
//
// Event's JSON form and its key are stored.
package carrier

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
)

// Event is the part of a DCSA event that transfers need. Its codes are DCSA's, known or not.
type Event struct {
	ID         string `json:"id,omitzero"`
	Type       string `json:"type"`
	Classifier string `json:"classifier"`
	Code       string `json:"code"`
	// Time is when it happened or is expected to, and Created is when the carrier said so.
	Time    time.Time `json:"time"`
	Created time.Time `json:"created,omitzero"`
	// Place is a UN/LOCODE.
	Place string `json:"place,omitzero"`
	Mode  string `json:"mode,omitzero"`
	Empty bool   `json:"empty,omitzero"`

	Containers    []string `json:"containers,omitzero"`
	BillsOfLading []string `json:"bills_of_lading,omitzero"`
	// A shipment event is about a document, which may go by the number of the bill of lading.
	DocumentType string `json:"document_type,omitzero"`
	DocumentID   string `json:"document_id,omitzero"`
	Reason       string `json:"reason,omitzero"`
}

// Key is the same for an event and its repeats.
type Key string

// Key goes by what the event says as well as its id, which is optional, and which a carrier may
// keep when it revises an estimate.
func (e Event) Key() Key {
	// Only its date tells an estimate that returns to an earlier figure from a repeat of that.
	var made int64
	if e.ID == "" && !e.actual() {
		made = e.Created.UnixMicro()
	}
	words := []string{e.ID, e.Type, e.Classifier, e.Code, e.Place, e.Mode, e.DocumentType}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %d %t", words, e.References(), e.Time.UnixMicro(), made, e.Empty))
	return Key(fmt.Sprintf("%.12x", digest))
}

// References are the numbers by which the event may match a transfer, sorted.
func (e Event) References() []string {
	return distinct(slices.Concat(e.Containers, e.BillsOfLading, []string{e.DocumentID}))
}

func distinct(numbers []string) []string {
	numbers = slices.DeleteFunc(numbers, func(number string) bool { return number == "" })
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// kind is what an event tells of the goods.
type kind string

const (
	loading    kind = "loading"
	departure  kind = "departure"
	arrival    kind = "arrival"
	discharge  kind = "discharge"
	gateOut    kind = "gate-out"
	stripping  kind = "stripping"
	hold       kind = "customs hold"
	release    kind = "customs release"
	irrelevant kind = ""
)

var kinds = map[string]kind{
	"EQUIPMENT LOAD": loading, "TRANSPORT DEPA": departure, "TRANSPORT ARRI": arrival, "EQUIPMENT DISC": discharge,
	"EQUIPMENT GTOT": gateOut, "EQUIPMENT STRP": stripping, "SHIPMENT HOLD CUS": hold, "SHIPMENT RELS CUS": release,
}

func (e Event) codes() string { return strings.TrimSpace(e.Type + " " + e.Code + " " + e.DocumentType) }

func (e Event) kind() kind { return kinds[e.codes()] }

func (e Event) is(some ...kind) bool { return slices.Contains(some, e.kind()) }

func (e Event) actual() bool { return e.Classifier == "ACT" }

func (e Event) expectsArrival() bool {
	return e.is(arrival) && (e.Classifier == "EST" || e.Classifier == "PLN")
}

func (e Event) country() string { return countryOf(e.Place) }

func countryOf(place string) string { return place[:min(2, len(place))] }

var classifiers = map[string]string{"ACT": "actual", "EST": "estimated", "PLN": "planned"}

// String reads as in "actual departure at CNYTN on 2026-03-02 08:00Z".
func (e Event) String() string {
	text := e.Classifier + " " + e.codes()
	if classifiers[e.Classifier] != "" && e.kind() != irrelevant {
		text = classifiers[e.Classifier] + " " + string(e.kind())
	}
	if len(e.Containers) == 1 {
		text += " of " + e.Containers[0]
	}
	if e.Place != "" {
		text += " at " + e.Place
	}
	text += " on " + e.Time.UTC().Format("2006-01-02 15:04Z")
	if e.Reason != "" {
		text += " (" + e.Reason + ")"
	}
	return text
}

// Report is an event as it was received.
type Report struct {
	Event
	Key      Key
	Caller   caller.ID
	Received time.Time
}

// made is when the carrier said it, by its own clock.
func (r *Report) made() time.Time {
	if r.Created.IsZero() {
		return r.Received
	}
	return r.Created
}

// occurred dates the report in a timeline, which takes no time ahead of its own clock.
func (r *Report) occurred() time.Time {
	if r.actual() {
		return earlier(r.Time, r.Received)
	}
	return earlier(r.made(), r.Received)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
