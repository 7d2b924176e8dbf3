package wire

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestAWarehouseIsToldOfItsOwnAffairsAndOfNoOthers(t *testing.T) {
	const (
		own, other = `{"warehouseId": "own"}`, `{"warehouseId": "other"}`
		ownRows    = `"stocks": [` + other + `,` + own + `], `
		otherRows  = `"stocks": [` + other + `], `
	)
	order := func(ownUnits string) string {
		return fmt.Sprintf(`"reservationChanged": {"reservation": {"shipments": [%s],
			"allocations": [{"warehouseId": "other", "reserved": 1}, {"warehouseId": "own" %s}]}}`, other, ownUnits)
	}
	tried := map[string]bool{}
	for text, want := range map[string]bool{
		ownRows + `"stockChanged": {}`:                     true,
		otherRows + `"stockChanged": {}`:                   false,
		ownRows + `"stockMoved": {}`:                       true,
		otherRows + `"stockMoved": {}`:                     false,
		ownRows + `"lotChanged": {}`:                       true,
		otherRows + `"lotChanged": {}`:                     false,
		order(`, "reserved": 1`):                           true,
		otherRows + order(`, "shipped": 1`):                true,
		ownRows + order(""):                                true, // as it is moved away
		otherRows + order(""):                              false,
		`"allotmentChanged": {"allotment": ` + own + `}`:   true,
		`"allotmentChanged": {"allotment": ` + other + `}`: false,
		`"shortfallChanged": {"stock": ` + own + `}`:       true,
		`"shortfallChanged": {"stock": ` + other + `}`:     false,
		`"warehouseCreated": {"id": "own"}`:                true,
		`"warehouseCreated": {"id": "other"}`:              false,
		`"warehouseSet": {"id": "own"}`:                    true,
		`"warehouseSet": {"id": "other"}`:                  false,
		`"channelSet": {"warehouseIds": ["own", "other"]}`: false,
		ownRows + `"caller": "one with a newer payload"`:   false,
	} {
		event := new(inventoryv1.Event)
		err := protojson.Unmarshal([]byte("{"+text+"}"), event)
		if err != nil {
			t.Fatal(err)
		}
		told := TrimToWarehouses(event, []string{"own"})
		if told != want || told && strings.Contains(event.String(), "other") {
			t.Errorf("%s: told %t of %v", text, told, event)
		}
		if event.GetPayload() != nil {
			tried[fmt.Sprintf("%T", event.GetPayload())] = true
		}
	}
	kinds := new(inventoryv1.Event).ProtoReflect().Descriptor().Oneofs().ByName("payload").Fields().Len()
	if len(tried) != kinds {
		t.Errorf("%d of %d kinds of payload were tried: say in TrimToWarehouses whom a new one concerns", len(tried), kinds)
	}
}
