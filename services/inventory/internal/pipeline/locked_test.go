package pipeline

import (
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

func TestALockIsHeldOnlyWhileOneTransactionHasItAndCallsNeedIt(t *testing.T) {
	record, now := stock.Target{Row: east}, time.Now()
	for name, c := range map[string]struct {
		holders      map[stock.Target]store.Holder
		later        time.Duration
		held, logged bool
	}{
		"the same holder":      {map[stock.Target]store.Holder{record: {Transaction: 1}}, 0, true, false},
		"for a long time":      {map[stock.Target]store.Holder{record: {Transaction: 1}}, 2 * store.LongestTurn, true, true},
		"when nobody asks":     {map[stock.Target]store.Holder{record: {Transaction: 1}}, 2 * lockMemory, false, false},
		"a busy writer's next": {map[stock.Target]store.Holder{record: {Transaction: 2}}, 0, false, false},
		"no holder":            {nil, 0, false, false},
	} {
		var l locks
		l.add(map[stock.Target]store.Holder{record: {Transaction: 1}}, now)
		noteworthy := l.review(l.records(), c.holders, now.Add(c.later))
		if l.any() != c.held || (len(noteworthy) > 0) != c.logged {
			t.Errorf("%s: held is %t, and %d are logged", name, l.any(), len(noteworthy))
		}
	}
}

func TestARefusalNamesNoRowOutsideTheCallersScope(t *testing.T) {
	held := &heldError{lock: &lock{record: stock.Target{Row: east}}}
	for warehouse, named := range map[string]bool{"east": true, "west": false} {
		refusal := refusalFor(held, access.Scope{access.ByWarehouse: {warehouse}})
		if strings.Contains(refusal.Error(), "east/MUG") != named {
			t.Errorf("a token for %s hears: %v", warehouse, refusal)
		}
	}
}
