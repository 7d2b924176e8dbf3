package fit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/fit"
)

func TestAbridgingLeavesOutTheLargestListsAndNamesThem(t *testing.T) {
	const limit = 1000
	text := func(bytes int) string { return strings.Repeat("x", bytes) }
	order := func(lineBytes, allocationBytes int, omitted ...string) *inv.Reservation {
		r := &inv.Reservation{OrderId: "1", OmittedFields: omitted}
		if !slices.Contains(omitted, "lines") {
			r.Lines = []*inv.ReservationLine{{Item: &inv.ReservationLine_Sku{Sku: text(lineBytes)}}}
		}
		if !slices.Contains(omitted, "allocations") {
			r.Allocations = []*inv.Allocation{{Sku: text(allocationBytes)}}
		}
		return r
	}
	event := func(e *inv.Event, r *inv.Reservation) proto.Message {
		e.Payload = &inv.Event_ReservationChanged{ReservationChanged: &inv.ReservationChanged{Reservation: r}}
		return &inv.WatchEventsResponse{Message: &inv.WatchEventsResponse_Event{Event: e}}
	}
	batch := func(orders ...*inv.Reservation) proto.Message {
		response := new(inv.BatchReserveResponse)
		for _, r := range orders {
			result := &inv.BatchReserveResponse_Result_Response{Response: &inv.ReserveResponse{Reservation: r}}
			response.Results = append(response.Results, &inv.BatchReserveResponse_Result{Result: result})
		}
		return response
	}
	failure := func(message string) proto.Message {
		result := &mapping.ImportListingsResponse_Result_Error{Error: &statuspb.Status{Code: 3, Message: message}}
		return &mapping.ImportListingsResponse{Results: []*mapping.ImportListingsResponse_Result{{Result: result}}}
	}
	for name, c := range map[string]struct{ whole, want proto.Message }{
		"what fits is whole": {order(400, 400), order(400, 400)},
		"one list is enough": {order(600, 700), order(600, 0, "allocations")},
		"an event and its order each name their own": {
			event(&inv.Event{Stocks: []*inv.Stock{{Sku: text(2000)}}}, order(1500, 10)),
			event(&inv.Event{OmittedFields: []string{"stocks"}}, order(0, 10, "lines")),
		},
		"a batch keeps every result": {batch(order(10, 10), order(2000, 10), order(20, 20)), batch(order(10, 10), order(0, 10, "lines"), order(20, 20))},
		"a list further in is named by its path": {
			&rec.Ticket{Compensation: &rec.Compensation{Missing: []*rec.Units{{Sku: text(2000)}}}},
			&rec.Ticket{Compensation: &rec.Compensation{}, OmittedFields: []string{"compensation.missing"}},
		},
		"an error is cut between characters": {failure("x" + strings.Repeat("杯", 400)), failure("x" + strings.Repeat("杯", 38) + "…")},
	} {
		t.Run(name, func(t *testing.T) {
			fits := fit.Abridge(c.whole, limit)

			difference := cmp.Diff(c.want, c.whole, protocmp.Transform())
			if !fits || difference != "" {
				t.Errorf("fits: %v (-want +got)\n%s", fits, difference)
			}
		})
	}
}

func TestAListThatCannotBeNamedIsNeverLeftOut(t *testing.T) {
	answer := &mapping.ResolveResponse{Items: []*mapping.Item{{Sku: strings.Repeat("x", 2000)}}}

	fits := fit.Abridge(answer, 1000)

	if fits || len(answer.GetItems()) != 1 {
		t.Errorf("fits: %v, with %d items", fits, len(answer.GetItems()))
	}
}
