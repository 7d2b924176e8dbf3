package listing

import (
	"testing"
	"time"
)

func TestIDsThatAreFilledInOrRespeltZeroNothing(t *testing.T) {
	for _, c := range []struct {
		addressing Addressing
		was, is    IDs
	}{
		{ByModel, IDs{}, IDs{Item: "7", Model: "8"}},
		{ByModel, IDs{Item: "7"}, IDs{Item: "7", Model: "0"}},
		{ByModel, IDs{Item: "007", Model: "08"}, IDs{Item: "7", Model: "8"}},
		{ByInventoryItem, IDs{InventoryItem: "9"}, IDs{Item: "7", InventoryItem: "gid://shopify/InventoryItem/9"}},
	} {
		scope := Scope{Addressing: c.addressing, Locations: []LocationID{""}, Live: true, Readable: true}
		l := &Listing{IDs: c.was, Figures: []Figure{{Wanted: 5}}}
		l.Track(scope, time.Now())
		l.IDs = c.is
		l.Track(scope, time.Now())
		if len(l.Slots) != 1 || l.Slots[0].Care != Managed {
			t.Errorf("from %+v to %+v, the slots are %+v", c.was, c.is, l.Slots)
		}
	}
}
