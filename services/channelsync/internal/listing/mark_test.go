package listing

import (
	"testing"
	"time"
)

func TestOnlyAnOrderExplainsAFigureThatHasMoved(t *testing.T) {
	for mark, drift := range map[Mark]bool{
		{Recheck: true}:                             true,
		{Recheck: true, Urgent: true}:               true, // stock has moved elsewhere during a check for drift
		{Recheck: true, Urgent: true, Traded: true}: false,
	} {
		l := &Listing{Mark: mark, Figures: []Figure{{Wanted: 5, Shown: 5, Known: true}}}
		l.Recheck(time.Now())
		l.Figures[0].Observe(9, time.Now())
		if l.Figures[0].Strayed != drift {
			t.Errorf("after %+v, strayed is not %t", mark, drift)
		}
	}
}
