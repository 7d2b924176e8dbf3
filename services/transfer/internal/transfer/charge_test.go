package transfer

import (
	"fmt"
	"testing"
)

func TestOnlyLinesWithUnitsBearACharge(t *testing.T) {
	lines := []Line{
		{SKU: "LEFT", Planned: 5}, {SKU: "LOADED", Planned: 5, Loaded: 5}, {SKU: "NOT-OURS", Received: 1, Removed: 1}, {SKU: "STRAY", Received: 1},
	}
	draft, arrived := Transfer{Head{State: Draft}, lines[:1]}, Transfer{Head{State: Available}, lines}
	got := fmt.Sprint(draft.Goods().Bears, arrived.Goods().Bears)
	if got != "map[LEFT:true] map[LEFT:false LOADED:true NOT-OURS:false STRAY:true]" {
		t.Errorf("got %s", got)
	}
}
