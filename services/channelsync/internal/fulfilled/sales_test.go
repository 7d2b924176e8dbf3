package fulfilled

import (
	"testing"
	"time"
)

func TestReportsOverlapAndCatchUp(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, 1+n, 0, 0, 0, 0, time.UTC) }
	var s Sales
	for _, step := range []struct {
		now, from, until int
		end              func(Sales) Sales
	}{
		{50, 0, 28, Sales.Read},
		{50, 18, 46, Sales.Cancelled},
		{50, 36, 50, Sales.Read},
		{51, 40, 51, Sales.Cancelled},
		{52, 40, 52, Sales.Read},
		{53, 42, 53, Sales.Read},
	} {
		s.Period = s.NextPeriod(day(0), day(step.now))
		if s.Period != (Period{day(step.from), day(step.until)}) || s.IsBehind() != (step.until < step.now) {
			t.Fatalf("on day %d: got %v, want days %d to %d", step.now, s.Period, step.from, step.until)
		}
		s = step.end(s)
	}
}
