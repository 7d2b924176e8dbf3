package carrier

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"
)

const actual = `"eventClassifierCode": "ACT", "eventDateTime": "2026-02-01T08:00:00+08:00", `

func TestEachTypeOfEventIsRead(t *testing.T) {
	for text, want := range map[string]Event{
		`"eventType": "TRANSPORT", "transportEventTypeCode": "DEPA", "eventID": "e1", "unheardOf": [{"a": null}],
		 "transportCall": {"modeOfTransport": "VESSEL", "location": {"UNLocationCode": "CNYTN"}},
		 "documentReferences": [{"documentReferenceType": "BKG", "documentReferenceValue": "K"},
		   {"documentReferenceType": "TRD (Transport Document)", "documentReferenceValue": "b-1"}],
		 "references": [{"referenceType": "PO", "referenceValue": "P"}, {"referenceType": "EQ", "referenceValue": "csqu 305438-3"}]`: {
			ID: "e1", Type: "TRANSPORT", Code: "DEPA", Place: "CNYTN", Mode: "VESSEL", Containers: []string{boxA}, BillsOfLading: []string{"B1"},
		},
		`"eventType": "EQUIPMENT", "eventTypeCode": "LOAD", "equipmentReference": "CSQU3054383", "emptyIndicatorCode": "EMPTY",
		 "transportCall": null, "eventLocation": {"UNLocationCode": "DEHAM"}, "references": [{"referenceType": "EQ", "referenceValue": "TCNU7200794"}]`: {
			Type: "EQUIPMENT", Code: "LOAD", Place: "DEHAM", Empty: true, Containers: []string{boxA},
		},
		`"eventType": "SHIPMENT", "shipmentEventTypeCode": "HOLD", "documentTypeCode": "CUS", "documentID": "B1", "reason": "查验\u0000\n x-ray"`: {
			Type: "SHIPMENT", Code: "HOLD", DocumentType: "CUS", DocumentID: "B1", Reason: "查验 x-ray",
		},
	} {
		want.Classifier, want.Time = "ACT", time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)
		got, err := Parse([]byte("{"+actual+text+"}"), start)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v and %v, want %#v", got, err, want)
		}
	}
}

func TestAnEventThatCannotBeReadNamesItsFault(t *testing.T) {
	const typed = `{"eventType": "TRANSPORT", "eventClassifierCode": `
	for text, want := range map[string]string{
		`7`:                          "must be a JSON object",
		`null`:                       "eventType: is needed",
		`{"eventType": "TRANSPORT"}`: "eventClassifierCode: is needed",
		`{"references": "x"}`:        "references: must not be a JSON string",
		typed + `"ACT"}`:             "eventDateTime: is needed",
		typed + `"ACT", "eventDateTime": "2026-02-01T08:00:00"}`:                                                  "with its offset",
		typed + `"ACT", "eventDateTime": "2026-03-02T00:00:00Z"}`:                                                 "eventDateTime: is in the future",
		typed + `"EST", "eventDateTime": "9999-12-31T23:00:00-05:00"}`:                                            "from 2000 to 2199",
		typed + `"EST", "eventDateTime": "2026-04-01T00:00:00Z", "eventCreatedDateTime": "2027-01-01T00:00:00Z"}`: "eventCreatedDateTime: is in the future",
	} {
		_, err := Parse([]byte(text), start)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestARepeatHasTheSameKey(t *testing.T) {
	for name, c := range map[string]struct {
		id, classifier string
		change         func(*Event)
		repeat         bool
	}{
		"sent again later":            {"e1", "EST", func(e *Event) { e.Created = onDay("1") }, true},
		"with no id":                  {"", "ACT", func(e *Event) { e.Created = onDay("1") }, true},
		"an estimate made again":      {"", "EST", func(e *Event) { e.Created = onDay("1") }, false},
		"revised under its id":        {"e1", "EST", func(e *Event) { e.Time = onDay("1") }, false},
		"its id on another container": {"e1", "ACT", func(e *Event) { e.Containers = []string{boxB} }, false},
	} {
		first := Event{ID: c.id, Type: "TRANSPORT", Classifier: c.classifier, Code: "ARRI", Time: start, Created: start, Containers: []string{boxA}}
		second := first
		c.change(&second)
		if (first.Key() == second.Key()) != c.repeat {
			t.Errorf("%s: want a repeat to be %t", name, c.repeat)
		}
	}
}

// The signature is test case 1 of RFC 4231.
func TestOnlyTheBodysHMACUnderASecretIsASignature(t *testing.T) {
	const digest = "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"
	secrets, err := ParseSecrets([]string{"msc:AAAAAAAAAAAAAAAAAAAAAA==", "one:CwsLCwsLCwsLCwsLCwsLCwsLCws="})
	if err != nil {
		t.Fatal(err)
	}
	for header, want := range map[string]bool{
		"sha256=" + digest: true, " sha256=" + strings.ToUpper(digest) + " ": true,
		"": false, digest: false, "sha256=": false, "sha256=" + digest[:32]: false, "plain=" + digest: false, "sha256=" + digest + "z": false,
	} {
		if secrets.Signed("one", []byte("Hi There"), header) != want {
			t.Errorf("%q should be %t", header, want)
		}
	}
	if secrets.Signed("one", []byte("Hi There\n"), "sha256="+digest) || secrets.Signed("msc", []byte("Hi There"), "sha256="+digest) {
		t.Error("another body or carrier passes")
	}
	_, err = ParseSecrets([]string{"msc:AAAAAAAAAAAAAAAAAAAAAA==", "CwsLCwsLCwsLCwsLCwsLCwsLCws="})
	if err == nil {
		t.Error("one of several secrets may sign for any carrier")
	}
	for _, weak := range []string{"", "c2hvcnQ=", "not base64, though long enough"} {
		_, err := ParseSecrets([]string{weak})
		if err == nil {
			t.Errorf("%q is taken as a secret", weak)
		}
	}
}

func FuzzAnEventIsRefusedOrCanBeStored(f *testing.F) {
	f.Add([]byte(`{` + actual + `"eventType": "SHIPMENT", "documentID": "\u0000\ud800", "reason": "\u0000"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		e, err := Parse(text, start)
		if err != nil {
			return
		}
		stored, err := json.Marshal(e)
		var back Event
		if err != nil || json.Unmarshal(stored, &back) != nil || back.Key() != e.Key() || strings.ContainsRune(e.String()+strings.Join(e.References(), ""), 0) {
			t.Errorf("%#v is stored as %s, with %v", e, stored, err)
		}
	})
}
