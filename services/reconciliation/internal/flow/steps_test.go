package flow

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARunThatEndsHasTheNextStartedWithoutAPoll(t *testing.T) {
	ctx := t.Context()
	stack, err := devstack.Start(ctx, devstack.Config{Dir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { check(t, stack.Stop()) })
	url, err := stack.Postgres.Database(ctx, "reconciliation")
	check(t, err)
	db, err := store.Open(ctx, url)
	check(t, err)
	t.Cleanup(db.Close)
	_, _, err = db.Choose(ctx, 0, []remedy.Command{remedy.Choose{Order: finding.OrderKey{Channel: "shop", Order: "1"}}})
	check(t, err)
	runs, err := db.Claim(ctx)
	check(t, err)
	s := NewSteps(db, nil)

	done := remedy.Outcome{Result: remedy.Done}
	for _, c := range []struct {
		name     string
		finished Finished
		handsOn  bool
	}{
		{"a run that begins", Finished{}, false},
		{"one that inventory does not answer", Finished{Step: remedy.FreezeStock, Outcome: remedy.Outcome{Result: remedy.Failed}}, false},
		{"one that goes on", Finished{Step: remedy.FreezeStock, Outcome: done}, false},
		{"one that has taken its last step", Finished{Step: remedy.FreezeOrder, Outcome: done}, true},
	} {
		c.finished.Run = runs[0]
		_, err := s.Advance(ctx, c.finished)
		check(t, err)

		if got := len(s.handedOn) > 0; got != c.handsOn {
			t.Errorf("%s hands on: %t", c.name, got)
		}
	}
}
