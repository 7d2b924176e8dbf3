package imports

import (
	"strings"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestAKitThatShippedLooseIsNotTakenForAMissingShipment(t *testing.T) {
	order := &returnedOrder{reservation: &inventoryv1.Reservation{Allocations: []*inventoryv1.Allocation{{Sku: "SOAP", Shipped: 2}}}}

	_, err := new(returnsRun).receive(t.Context(), order, receipt{content: content{master: "GIFT", quantity: 1}})

	if err == nil || !strings.Contains(err.Error(), "it has no GIFT: if that is a kit whose parts shipped loose") {
		t.Errorf("got %v", err)
	}
}
