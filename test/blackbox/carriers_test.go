package blackbox

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/services/transfer"
)

const carrierSecret = "a subscription's secret, of 32 B"

// carrierClock is what the hours of events count from.
var carrierClock = time.Now().Truncate(time.Second)

func hoursOn(hours int) time.Time { return carrierClock.Add(time.Duration(hours) * time.Hour).UTC() }

// dcsa is a carrier's event for the container, which happens so many hours from now.
func dcsa(classifier, code, port string, hours int) string {
	call := fmt.Sprintf(`"transportCall": {"transportCallID": "1", "modeOfTransport": "VESSEL", "UNLocationCode": %q}`, port)
	var rest string
	switch code {
	case "ARRI", "DEPA":
		rest = fmt.Sprintf(`"eventType": "TRANSPORT", "transportEventTypeCode": %q, %s`, code, call)
	case "HOLD", "RELS":
		rest = fmt.Sprintf(`"eventType": "SHIPMENT", "shipmentEventTypeCode": %q, "documentTypeCode": "CUS", "documentID": "entry"`, code)
	default:
		rest = fmt.Sprintf(`"eventType": "EQUIPMENT", "equipmentEventTypeCode": %q, "equipmentReference": %q, "emptyIndicatorCode": "LADEN", %s`, code, container, call)
	}
	return fmt.Sprintf(`{"eventClassifierCode": %q, "eventDateTime": %q, "eventCreatedDateTime": %q, "references": [{"referenceType": "EQ", "referenceValue": %q}], %s}`,
		classifier, hoursOn(hours).Format(time.RFC3339), time.Now().Format(time.RFC3339), container, rest)
}

// ingest returns the outcomes.
func (v *voyage) ingest(events ...string) (string, error) {
	request := new(tr.IngestCarrierEventsRequest)
	ok(v.t, protojson.Unmarshal([]byte(`{"events": [`+strings.Join(events, ",")+`]}`), request))
	answer, err := v.IngestCarrierEvents(v.ctx, request)
	var outcomes []string
	for _, result := range answer.GetResults() {
		outcomes = append(outcomes, short(result.GetOutcome(), "CARRIER_EVENT_OUTCOME_"))
	}
	return strings.Join(outcomes, " "), err
}

func (v *voyage) wantOutcomes(want string, events ...string) {
	v.t.Helper()
	equal(v.t, "outcomes", must(v.ingest(events...))(v.t), want)
}

func (v *voyage) file(evidence *tr.FileEvidenceRequest) *tr.FileEvidenceResponse {
	v.t.Helper()
	evidence.RequestId, evidence.TransferId = v.requestID(), v.id
	return must(v.FileEvidence(v.ctx, evidence))(v.t)
}

func TestCarrierEventsTakeATransferToThePort(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	ok(t, v.create(lines{"MUG": 6}))
	departed := dcsa("ACT", "DEPA", "CNYTN", -20)
	v.wantOutcomes("UNMATCHED UNMATCHED INVALID", departed, dcsa("ACT", "DEPA", "CNYTN", -2000), `{"eventType": 7}`)

	v.file(&tr.FileEvidenceRequest{Containers: []*tr.Container{{Number: container, Seal: "S1"}}})
	contains(t, v.story().GetTransfer().GetNextStep(), "departure of "+container+" at CNYTN", "waits for the dispatch")
	v.wantOutcomes("APPLIED REPEAT APPLIED", dcsa("ACT", "LOAD", "CNYTN", -30), departed, dcsa("EST", "ARRI", "USLAX", 300))
	v.wantAt("DISPATCHED, 6 MUG EXPORT@east")
	equal(t, "what it lacks", v.story().GetTransfer().GetMissingEvidence(), []string{"export_declaration", "bill_of_lading"})

	for _, replayed := range []bool{false, true} {
		filed := v.as("papers").file(&tr.FileEvidenceRequest{ExportDeclaration: "E1", BillOfLading: "b-1"})
		equal(t, "replayed", filed.GetReplayed(), replayed)
		equal(t, "state", filed.GetTransfer().GetState(), tr.TransferState_TRANSFER_STATE_ON_OCEAN)
		equal(t, "ETA", filed.GetTransfer().GetEta().AsTime(), hoursOn(300))
	}
	timeline := v.story().GetTimeline()
	equal(t, "the departure's date", timeline[len(timeline)-1].GetOccurredAt().AsTime(), hoursOn(-20))

	// Loose cargo is found by its bill of lading, and a step by hand uses what is on file.
	loose := v.named("loose")
	ok(t, loose.create(lines{"MUG": 4}))
	loose.file(&tr.FileEvidenceRequest{ExportDeclaration: "E2", BillOfLading: "house", MasterBillOfLading: "b 1", Eta: nextMonth})
	ok(t, loose.load(func(r *tr.DispatchTransferRequest) { r.Containers, r.LooseCargo = nil, true }))
	must(v.DepartTransfer(v.ctx, &tr.DepartTransferRequest{RequestId: "bare", TransferId: loose.id}))(t)
	v.wantOutcomes("RECORDED APPLIED RECORDED", dcsa("ACT", "ARRI", "KRPUS", -15), strings.Replace(dcsa("ACT", "HOLD", "", -3), "entry", "B1", 1), dcsa("ACT", "ARRI", "USLAX", -4))
	loose.wantAt("CUSTOMS_HOLD, 4 MUG IN_TRANSIT@east")

	v.file(&tr.FileEvidenceRequest{ReleaseDocument: "R1", DutyReceipt: "D1"})
	v.wantAt("CUSTOMS_HOLD, 6 MUG IN_TRANSIT@east")
	released, other := dcsa("ACT", "RELS", "", -1), v.replica()
	rival := later(func() error { return errOf(other.ingest(released)) })
	must(v.ingest(released))(t)
	ok(t, rival())
	v.wantAt("PORT_ARRIVED, 6 MUG PORT@east")
	steps := slices.DeleteFunc(v.timeline(), func(step string) bool { return step == "FILE_EVIDENCE" || step == "CARRIER_EVENT" })
	equal(t, "steps", steps, []string{"CREATE", "DISPATCH", "DEPART", "HOLD_AT_CUSTOMS", "CLEAR_CUSTOMS"})
	v.shop.wantBalanced()
}

func TestTheCarrierWebhookTakesOnlyWhatIsSignedAndLosesNothing(t *testing.T) {
	v := newShop(t, nil).voyage(stock{"MUG": 10}).replica()
	ok(t, v.create(lines{"MUG": 10}))
	ok(t, v.load())
	v.file(&tr.FileEvidenceRequest{ExportDeclaration: "E1", BillOfLading: "B1", Eta: nextMonth})

	// The replica that takes the message cannot reach inventory, and ends before it has taken the step.
	var cutOff atomic.Bool
	inventory := startRelay(t, v.shop.node.address, func(context.Context, string, func() error) error {
		cutOff.Store(true)
		return status.Error(codes.Unavailable, "cut off")
	})
	d, address := v.shop.deployment, keptAddress(t)
	taker := startNode(t, anyPort, client.Addresses{Inventory: inventory, Default: v.dispatch.address}, opener(transfer.Open, transfer.Config{
		DatabaseURL: d.DatabaseURL, Temporal: durable.Config{Address: d.TemporalAddress, Namespace: "default", Prefix: d.Name + "-apart"},
		Carriers: transfer.Carriers{CarrierWebhookListen: address, CarrierWebhookSecret: []string{base64.StdEncoding.EncodeToString([]byte(carrierSecret))}},
	}))
	post := func(body, secret string) int {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(body))
		header := http.Header{"Notification-Signature": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}
		return deliverWebhook(t, "http://"+address+"/carriers/line", simulator.Webhook{Header: header, Body: []byte(body)})
	}
	equal(t, "another secret", post("["+dcsa("ACT", "DEPA", "CNSHA", -9)+"]", "another"), http.StatusUnauthorized)
	equal(t, "not events", post(`"hello"`, carrierSecret), http.StatusBadRequest)
	equal(t, "too large", post("["+strings.Repeat(" ", 4<<20)+"]", carrierSecret), http.StatusRequestEntityTooLarge)
	equal(t, "signed", post("["+dcsa("ACT", "DEPA", "CNYTN", -2)+", {}]", carrierSecret), http.StatusNoContent)
	equal(t, "it was cut off", cutOff.Load(), true)
	taker.stop()

	becomes(t, "transfer", v.where, "ON_OCEAN, 10 MUG IN_TRANSIT@east")
	equal(t, "timeline", v.timeline(), []string{"CREATE", "DISPATCH", "FILE_EVIDENCE", "CARRIER_EVENT", "DEPART"})
	equal(t, "caller", v.story().GetTimeline()[4].GetCaller(), "carrier/line")
}

func TestTheEventsOfTestsAndDocsFollowDCSAsSpecification(t *testing.T) {
	t.Parallel()
	document := must(openapi3.NewLoader().LoadFromFile(specifications(t, "dcsa/tnt_v2.2.0.yaml")[0]))(t)
	schema := document.Paths.Value("/v2/events").Get.Responses.Status(http.StatusOK).Value.Content.Get("application/json").Schema.Value
	check := func(text string) error {
		var events []any
		ok(t, json.Unmarshal([]byte(text), &events))
		return schema.VisitJSON(events)
	}
	ok(t, check(checkedIn(t, "docs/examples/carrier-events.json")))
	for _, code := range []string{"LOAD", "DEPA", "ARRI", "HOLD", "RELS"} {
		ok(t, check("["+dcsa("ACT", code, "CNYTN", 0)+"]"))
	}
	if check("["+dcsa("ACT", "SUNK", "CNYTN", 0)+"]") == nil {
		t.Error("the check passes a code that DCSA does not have")
	}
}
