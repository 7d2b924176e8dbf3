package blackbox

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/services/reconciliation"
)

// lockedRefusal is what inventory answers once a call has waited too long for a row.
func lockedRefusal(t *testing.T) error {
	info := &errdetails.ErrorInfo{Domain: "tallyport", Reason: "LOCKED"}
	return must(status.New(codes.Unavailable, "another session has locked the row").WithDetails(info))(t).Err()
}

func TestACompensationRepeatsWhatInventoryRefusesAsLocked(t *testing.T) {
	b := newShop(t, stock{"MUG": 1}).books()
	locked := lockedRefusal(t)
	// The release is refused more often than one workflow tries it.
	refusals := map[string]int32{"FreezeReservation": 2, "RelocateReservation": 1, "ReleaseReservation": 7}
	calls := map[string]*atomic.Int32{"FreezeReservation": {}, "RelocateReservation": {}, "ReleaseReservation": {}}
	b = b.startThrough(startRelay(t, b.node.address, func(_ context.Context, method string, pass func() error) error {
		if calls[method] == nil {
			return pass()
		}
		n := calls[method].Add(1)
		if n <= refusals[method] {
			return locked
		}
		return pass()
	}), reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
	b.policy(b.promptly())
	b.sell("x")

	ok(t, b.count("MUG", 0))

	b.awaitActions("x", compensated)
	b.wantStock("MUG", "0/0/0")
	equal(t, "tickets", len(b.tickets("x")), 1)
}

func TestAFreezeThatWaitsHoldsUpTheChoiceForNoOtherRow(t *testing.T) {
	b := newShop(t, stock{"CUP": 1, "MUG": 1}).books()
	for _, sku := range []string{"CUP", "MUG"} {
		ok(t, b.reserve(sku, lines{sku: 1}, confirmed))
		ok(t, b.count(sku, 0))
	}
	unlocked := make(chan struct{})

	b = b.startThrough(startRelay(t, b.node.address, func(ctx context.Context, method string, pass func() error) error {
		if method == "FreezeReservation" {
			select {
			case <-unlocked:
			case <-ctx.Done():
			}
		}
		return pass()
	}), reconciliation.Outside{})

	b.awaitTickets("CUP IN_PROGRESS, MUG IN_PROGRESS")
	close(unlocked)
	becomes(t, "frozen units", func() string { return fmt.Sprint(b.stock("CUP").GetFrozen(), b.stock("MUG").GetFrozen()) }, "1 1")
}
