package store

import (
	"context"
	"errors"
	"testing"

	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

func TestRulesThatWaitTheirTurnTakeNoConnection(t *testing.T) {
	busy := &Store{editors: make(chan struct{})} // no turn comes, and there is no pool to take from
	ctx, leave := context.WithCancel(t.Context())
	leave()

	_, err := busy.SetRules(ctx, "shop", "", false, func(catalog.RuleSet) ([]catalog.Rule, error) { return nil, nil })

	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the caller's leaving", err)
	}
}
