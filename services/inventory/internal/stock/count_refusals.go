package stock

import (
	"fmt"
	"strings"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

func moment(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// StaleCountError reports a count that the row has moved on from.
type StaleCountError struct {
	Row Row
	// Superseded means that a later count is on record; otherwise the version was old.
	Superseded bool
}

func (e *StaleCountError) Error() string {
	if e.Superseded {
		return fmt.Sprintf("%s in %s has a later count, taken at %s, which stands", e.Row.SKU, e.Row.Warehouse, moment(e.Row.CountedAt))
	}
	return fmt.Sprintf("%s in %s is now at version %d: count again, or send counted_at instead of expected_version",
		e.Row.SKU, e.Row.Warehouse, e.Row.Version)
}

func (e *StaleCountError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := e.Row.metadata()
	metadata["version"] = number(e.Row.Version)
	return commonv1.ErrorReason_ERROR_REASON_STALE_COUNT, metadata
}

func (r Row) metadata() apierr.Metadata {
	return apierr.Metadata{"warehouse_id": string(r.Warehouse), "sku": string(r.SKU), "counted_at": moment(r.CountedAt)}
}

// HistoryError reports an opening count of a row that has a history.
type HistoryError struct {
	Row      Row
	Turnover Turnover
}

func (e *HistoryError) Error() string {
	var history []string
	if !e.Row.CountedAt.IsZero() {
		history = append(history, "it was counted at "+moment(e.Row.CountedAt))
	}
	if t := e.Turnover; t != (Turnover{}) {
		history = append(history, fmt.Sprintf("%d arrived and %d left, the last at %s", t.Arrived, t.Left, moment(t.Last)))
	}
	return fmt.Sprintf("%s in %s has %d units, %d of them reserved: %s",
		e.Row.SKU, e.Row.Warehouse, e.Row.Physical, e.Row.Reserved, strings.Join(history, ", and then "))
}

func (e *HistoryError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED, e.Row.metadata()
}

// UnclearShipmentError reports a parcel that the last count may or may not have seen go.
type UnclearShipmentError struct {
	Row Row
}

func (e *UnclearShipmentError) Error() string {
	return fmt.Sprintf("%s in %s was counted at %s, and it is not known whether the parcel had left by then",
		e.Row.SKU, e.Row.Warehouse, moment(e.Row.CountedAt))
}

func (e *UnclearShipmentError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED, e.Row.metadata()
}

// UnclearSaleError reports an order that a figure of what is left to sell may or may not have left out.
type UnclearSaleError struct {
	Row Row
}

func (e *UnclearSaleError) Error() string {
	return fmt.Sprintf("%s in %s goes by what was left to sell at %s, and it is not known whether the order had been placed by then",
		e.Row.SKU, e.Row.Warehouse, moment(e.Row.CountedAt))
}

func (e *UnclearSaleError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := e.Row.metadata()
	metadata["field"] = "order_time"
	return commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED, metadata
}
