package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tallyport/tallyport/pkg/access"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

// A job that is held up has changed nothing. These say why, and never leave the pipeline.
var (
	errTimedOut = errors.New("its batch waited for a lock in vain")
	errBehind   = errors.New("an earlier job of its call is held up")
)

var errFeedLocked = &LockedError{Kind: "event feed"}

type heldError struct {
	lock *lock
}

func (*heldError) Error() string { return "it needs a held lock" }

func isHeldUp(result stock.Result) bool {
	if result.Err == nil {
		return false
	}
	_, held := errors.AsType[*heldError](result.Err)
	return held || timedOut(result) || errors.Is(result.Err, errBehind)
}

// refuseHeldUp tells the caller why the jobs that are still held up were not carried out.
func refuseHeldUp(ctx context.Context, results []stock.Result) []stock.Result {
	for i, result := range results {
		if isHeldUp(result) {
			results[i].Err = cmp.Or(ctx.Err(), refusalFor(result.Err, access.ScopeFrom(ctx)))
		}
	}
	return results
}

func refusalFor(cause error, scope access.Scope) error {
	refusal := &LockedError{Kind: "record"}
	held, known := errors.AsType[*heldError](cause)
	if !known {
		return refusal
	}
	refusal.Holder = held.lock.holder
	record := held.lock.record
	if !record.IsRow() || scope.Allows(access.ByWarehouse, string(record.Row.Warehouse)) {
		refusal.Kind, refusal.ID = describe(record)
	}
	return refusal
}

func describe(record stock.Target) (kind, id string) {
	transfer, purchase := record.Transfer.Split()
	switch {
	case record.IsOrder():
		return "reservation", record.Order.String()
	case record.IsRow():
		return "stock row", string(record.Row.Warehouse) + "/" + string(record.Row.SKU)
	case purchase != "":
		return "purchase order", string(purchase)
	default:
		return "transfer", string(transfer)
	}
}

// LockedError reports that another session kept a lock for longer than a call waits.
type LockedError struct {
	Kind, ID string
	Holder   store.Holder
}

func (e *LockedError) Error() string {
	what, who := "the "+e.Kind+" that this needs", "another PostgreSQL session"
	if e.ID != "" {
		what = fmt.Sprintf("%s %q", e.Kind, e.ID)
	}
	if e.Holder.PID != 0 {
		who = fmt.Sprintf("PostgreSQL session %d (%s)", e.Holder.PID, cmp.Or(e.Holder.Application, "unnamed"))
	}
	return fmt.Sprintf("%s is locked by %s, and nothing changed: try again once its transaction has ended", what, who)
}

func (e *LockedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := apierr.Metadata{"kind": e.Kind, "id": e.ID}
	if e.Holder.PID != 0 {
		metadata["pid"] = strconv.Itoa(int(e.Holder.PID))
	}
	return commonv1.ErrorReason_ERROR_REASON_LOCKED, metadata
}
