package carrier

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	maxReferences = 1000
	// These are in characters. Longer text is cut.
	maxCode      = 16
	maxReference = 100
	maxReason    = 250
	// maxAhead allows for a carrier that passes a port's local time off as UTC.
	maxAhead = 14 * time.Hour
)

// dcsaEvent has the members that are read, of all three types of event.
type dcsaEvent struct {
	EventID              string `json:"eventID"`
	EventType            string `json:"eventType"`
	EventClassifierCode  string `json:"eventClassifierCode"`
	EventDateTime        string `json:"eventDateTime"`
	EventCreatedDateTime string `json:"eventCreatedDateTime"`
	// EventTypeCode is the deprecated name of the next three.
	EventTypeCode          string `json:"eventTypeCode"`
	TransportEventTypeCode string `json:"transportEventTypeCode"`
	EquipmentEventTypeCode string `json:"equipmentEventTypeCode"`
	ShipmentEventTypeCode  string `json:"shipmentEventTypeCode"`

	EquipmentReference string       `json:"equipmentReference"`
	EmptyIndicatorCode string       `json:"emptyIndicatorCode"`
	EventLocation      dcsaLocation `json:"eventLocation"`
	TransportCall      struct {
		dcsaLocation
		Location        dcsaLocation `json:"location"`
		ModeOfTransport string       `json:"modeOfTransport"`
	} `json:"transportCall"`

	DocumentTypeCode   string `json:"documentTypeCode"`
	DocumentID         string `json:"documentID"`
	Reason             string `json:"reason"`
	ChangeRemark       string `json:"changeRemark"`
	DocumentReferences []struct {
		Type  string `json:"documentReferenceType"`
		Value string `json:"documentReferenceValue"`
	} `json:"documentReferences"`
	References []struct {
		Type  string `json:"referenceType"`
		Value string `json:"referenceValue"`
	} `json:"references"`
}

type dcsaLocation struct {
	UNLocationCode string `json:"UNLocationCode"`
}

// Parse reads one event of Track & Trace 2.2. Members and codes that it does not know are no fault.
func Parse(text []byte, now time.Time) (Event, error) {
	var d dcsaEvent
	err := json.Unmarshal(text, &d)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	if mistyped != nil && mistyped.Field != "" {
		return Event{}, apierr.Invalid(mistyped.Field, "must not be a JSON %s", mistyped.Value)
	}
	if err != nil {
		return Event{}, errors.New("an event must be a JSON object")
	}
	e := d.event()
	var timeErr, createdErr error
	e.Time, timeErr = parseTime("eventDateTime", d.EventDateTime)
	e.Created, createdErr = parseTime("eventCreatedDateTime", d.EventCreatedDateTime)
	return e, cmp.Or(timeErr, createdErr, e.check(now))
}

func (d dcsaEvent) event() Event {
	call := d.TransportCall
	e := Event{
		ID:         plain(d.EventID, maxReference),
		Type:       code(d.EventType),
		Classifier: code(d.EventClassifierCode),
		Code:       code(cmp.Or(d.TransportEventTypeCode, d.EquipmentEventTypeCode, d.ShipmentEventTypeCode, d.EventTypeCode)),
		Place:      code(cmp.Or(call.UNLocationCode, call.Location.UNLocationCode, d.EventLocation.UNLocationCode)),
		Mode:       code(call.ModeOfTransport),
		Empty:      code(d.EmptyIndicatorCode) == "EMPTY",
		Reason:     plain(cmp.Or(d.Reason, d.ChangeRemark), maxReason),
	}
	if e.Type == "SHIPMENT" {
		e.DocumentType, e.DocumentID = code(d.DocumentTypeCode), reference(d.DocumentID)
	}
	e.Containers, e.BillsOfLading = d.containers(), d.billsOfLading()
	return e
}

// containers leaves out the references of an equipment event, which may list the whole shipment's.
func (d dcsaEvent) containers() []string {
	own := reference(d.EquipmentReference)
	if own != "" {
		return []string{own}
	}
	var numbers []string
	for _, r := range d.References {
		if code(r.Type) == "EQ" {
			numbers = append(numbers, reference(r.Value))
		}
	}
	return distinct(numbers)
}

func (d dcsaEvent) billsOfLading() []string {
	var numbers []string
	for _, r := range d.DocumentReferences {
		// The specification's own list spells the code with its meaning after it, and carriers do both.
		if strings.HasPrefix(code(r.Type), "TRD") {
			numbers = append(numbers, reference(r.Value))
		}
	}
	return distinct(numbers)
}

func (e Event) check(now time.Time) error {
	latest := now.Add(maxAhead)
	switch {
	case e.Type == "":
		return apierr.Invalid("eventType", "is needed")
	case e.Classifier == "":
		return apierr.Invalid("eventClassifierCode", "is needed")
	case e.Time.IsZero():
		return apierr.Invalid("eventDateTime", "is needed")
	case e.actual() && e.Time.After(latest):
		return apierr.Invalid("eventDateTime", "is in the future, though the event is actual")
	case !e.actual() && e.Created.After(latest):
		return apierr.Invalid("eventCreatedDateTime", "is in the future")
	case len(e.References()) > maxReferences:
		return apierr.Invalid("references", "must name at most %d containers and bills of lading", maxReferences)
	default:
		return nil
	}
}

func parseTime(member, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		t, err := time.Parse(layout, text)
		if err == nil && t.Year() >= 2000 && t.Year() < 2200 {
			return t.UTC().Truncate(time.Microsecond), nil
		}
	}
	return time.Time{}, apierr.Invalid(member, "%.40q must be a time from 2000 to 2199 with its offset, such as 2026-03-02T16:00:00+08:00", text)
}

// About gives an event that names neither a container nor a bill of lading those that the carrier
// was asked about. Either may be empty.
func (e Event) About(container, billOfLading string) Event {
	if len(e.Containers)+len(e.BillsOfLading) == 0 {
		e.Containers = distinct([]string{reference(container)})
		e.BillsOfLading = distinct([]string{reference(billOfLading)})
	}
	return e
}

func code(text string) string { return transfer.Compact(plain(text, maxCode)) }

func reference(text string) string { return transfer.Compact(plain(text, maxReference)) }

// plain is one line that can be stored and shown.
func plain(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.*s", most, strings.Join(words, " "))
}
