package blackbox

import (
	"context"
	"fmt"
	"testing"
)

func TestARepeatDoesNotWaitForAHeldRow(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 9})
	ok(t, s.reserve("x", lines{"MUG": 1}))
	defer s.database().hold("SELECT FROM stock FOR UPDATE")()

	repeat := must(s.Reserve(s.ctx, s.request("x", lines{"MUG": 1})))(t)

	equal(t, "replayed", repeat.GetReplayed(), true)
}

// The sessions stand for other replicas, whose large orders keep the row locked between them.
func TestAnOrderGetsItsTurnAtARowThatIsAlwaysLocked(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 9})
	flooding, stop := context.WithCancel(s.ctx)
	defer stop()
	var floods []func() error
	for range 2 {
		db := s.database()
		floods = append(floods, later(func() error {
			for flooding.Err() == nil {
				db.exec("SELECT FROM stock FOR UPDATE; SELECT pg_sleep(0.3)")
			}
			return nil
		}))
	}
	s.database().awaitBlocked(1)

	outcomes := atOnce(5, func(i int) error { return s.reserve(fmt.Sprint(i), lines{"MUG": 1}) })

	stop()
	for _, flood := range floods {
		ok(t, flood())
	}
	equal(t, "outcomes", outcomes, map[string]int{"OK": 5})
}
