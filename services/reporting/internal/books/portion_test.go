package books

import (
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

func TestAClosingThatItsSourceHasLostCallsForARebuild(t *testing.T) {
	closing := Closing{Sequence: 1, Until: time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)}
	progress := Progress{RulesVersion: costing.Version, Currency: "USD", Closing: closing}
	for name, c := range map[string]struct {
		records []CostRecord
		isLost  bool
	}{
		"it is there":                   {[]CostRecord{{Sequence: 1, Closing: &closing}}, false},
		"the journal is shorter":        {nil, true},
		"a charge has its place":        {[]CostRecord{{Sequence: 1, Charge: &Charge{}}}, true},
		"another closing has its place": {[]CostRecord{{Sequence: 1, Closing: &Closing{}}}, true},
	} {
		portion := Portion{Records: c.records, Head: Head{Cursors: Cursors{CostSequence: int64(len(c.records))}}}

		why := Settings{Currency: "USD"}.Contradiction(progress, portion)

		if strings.Contains(why, "has lost cost records") != c.isLost {
			t.Errorf("%s: %q", name, why)
		}
	}
}
