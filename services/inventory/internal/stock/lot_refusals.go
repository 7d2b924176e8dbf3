package stock

import (
	"cmp"
	"fmt"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

func (l Lot) String() string { return fmt.Sprintf("lot %s of %s", l.ID, l.SKU) }

func (l Lot) metadata() apierr.Metadata {
	return apierr.Metadata{"sku": string(l.SKU), "lot": string(l.ID)}
}

// LotConflictError reports a second expiry date for a lot.
type LotConflictError struct {
	Lot   Lot
	Given lot.Date
}

func (e *LotConflictError) Error() string {
	return fmt.Sprintf("%s is on record as expiring on %s, not %s: check the lot and the date, or put the record right with CorrectLotExpiry",
		e.Lot, e.Lot.Expiry, e.Given)
}

func (e *LotConflictError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := e.Lot.metadata()
	metadata["expiry_date"] = string(e.Lot.Expiry)
	return commonv1.ErrorReason_ERROR_REASON_LOT_CONFLICT, metadata
}

// LotStoppedError reports an attempt to sell or send a lot that is not sellable.
type LotStoppedError struct {
	Lot       Lot
	Warehouse WarehouseID
	State     LotState
}

func (e *LotStoppedError) Error() string {
	switch {
	case e.Lot.Block.Inherited:
		return fmt.Sprintf("%s is blocked, since %s: take another lot, unpack the kits, or lift the block of the lot inside", e.Lot, e.Lot.Block.Reason)
	case e.State == LotBlocked:
		return fmt.Sprintf("%s is blocked (%s): take another lot, or lift the block with UnblockLot", e.Lot, cmp.Or(e.Lot.Block.Reason, "no reason was given"))
	case e.State == LotNearExpiry:
		return fmt.Sprintf("%s expires on %s, sooner than %s accepts: take another lot", e.Lot, e.Lot.Expiry, e.Warehouse)
	default:
		return fmt.Sprintf("%s expired on %s: take another lot", e.Lot, e.Lot.Expiry)
	}
}

func (e *LotStoppedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := e.Lot.metadata()
	metadata["state"] = strings.ToUpper(string(e.State))
	return commonv1.ErrorReason_ERROR_REASON_LOT_BLOCKED, metadata
}

func tooManyLots(field string, master sku.Master) error {
	return apierr.Invalid(field, "name more than %d lots of %s", maxRowLots, master)
}

func tooFewOfLot(key RowKey, id lot.ID, requested, available int64) error {
	hint := fmt.Sprintf("that is all of lot %s that %s has on its books: check the lot, or count it", id, key.Warehouse)
	return &InsufficientError{SKU: key.SKU, Requested: requested, Available: available, Hint: hint}
}
