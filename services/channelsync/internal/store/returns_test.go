package store

import (
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func TestEveryReturnGetsItsTurnWhileAllAreListedAgain(t *testing.T) {
	const returns, perRound = 12, 2
	s, err := Open(t.Context(), postgrestest.NewDatabase(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	_, err = s.db.Reports.Exec(t.Context(), `INSERT INTO connections (channel_id, settings, credentials) VALUES ('shop', '', '')`)
	if err != nil {
		t.Fatal(err)
	}
	var listed []platform.AwaitedReturn
	for n := range returns {
		listed = append(listed, platform.AwaitedReturn{Order: order.ID(fmt.Sprint(n))})
	}

	asked := map[order.ID]bool{}
	for range returns / perRound {
		err = s.AwaitReturns(t.Context(), "shop", listed)
		if err != nil {
			t.Fatal(err)
		}
		due, err := s.DueReturns(t.Context(), "shop", perRound)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range due {
			asked[r.Order] = true
			err = s.StopAwaitingReturn(t.Context(), "shop", r)
			if err != nil {
				t.Fatal(err)
			}
		}
	}

	if len(asked) != returns {
		t.Errorf("only %v were asked about", asked)
	}
}
