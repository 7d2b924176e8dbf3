package stock

import (
	"fmt"
	"strconv"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

func number(n int64) string { return strconv.FormatInt(n, 10) }

func (k OrderKey) metadata() apierr.Metadata {
	return apierr.Metadata{"channel_id": string(k.Channel), "order_id": string(k.ID)}
}

// InsufficientError reports the first SKU of which there are too few units.
type InsufficientError struct {
	SKU                  sku.Master
	Requested, Available int64
	Hint                 string
}

func (e *InsufficientError) Error() string {
	return fmt.Sprintf("not enough %s: %d requested, %d available; %s", e.SKU, e.Requested, e.Available, e.Hint)
}

func (e *InsufficientError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_INSUFFICIENT_STOCK,
		apierr.Metadata{"sku": string(e.SKU), "requested": number(e.Requested), "available": number(e.Available)}
}

// ConflictError reports an order that is known with other lines, or in another warehouse.
type ConflictError struct {
	Order      OrderKey
	With, Hint string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("order %s is already known with %s: %s", e.Order, e.With, e.Hint)
}

func (e *ConflictError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ORDER_CONFLICT, e.Order.metadata()
}

// EndedError reports a reservation that no longer holds anything.
type EndedError struct {
	Order OrderKey
	State State
}

func (e *EndedError) Error() string {
	hint := "it holds nothing any more"
	if e.State == StateExpired {
		hint = "confirm it to reserve again"
	}
	return fmt.Sprintf("order %s is %s: %s", e.Order, strings.ToUpper(string(e.State)), hint)
}

func (e *EndedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := e.Order.metadata()
	metadata["state"] = strings.ToUpper(string(e.State))
	return commonv1.ErrorReason_ERROR_REASON_RESERVATION_ENDED, metadata
}

// NotConfirmedError reports an attempt to ship a hold.
type NotConfirmedError struct {
	Order OrderKey
}

func (e *NotConfirmedError) Error() string {
	return fmt.Sprintf("order %s is HELD: confirm it before shipping", e.Order)
}

func (e *NotConfirmedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_RESERVATION_NOT_CONFIRMED, e.Order.metadata()
}

// FrozenError reports an attempt to ship a frozen reservation.
type FrozenError struct {
	Order OrderKey
}

func (e *FrozenError) Error() string {
	return fmt.Sprintf("order %s is frozen: it ships once each of its freezes is lifted", e.Order)
}

func (e *FrozenError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_RESERVATION_FROZEN, e.Order.metadata()
}

// WrongWarehouseError reports a shipment from warehouses that have nothing of the order. It does
// not say which have.
type WrongWarehouseError struct {
	Order      OrderKey
	Warehouses []WarehouseID
}

func (e *WrongWarehouseError) Error() string {
	return fmt.Sprintf("order %s has no part in %q", e.Order, e.Warehouses)
}

func (e *WrongWarehouseError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_WRONG_WAREHOUSE, e.Order.metadata()
}

// NotShortError reports an order that no shortfall calls for.
type NotShortError struct {
	Order OrderKey
}

func (e *NotShortError) Error() string {
	return fmt.Sprintf("order %s is not needed to cover a shortfall", e.Order)
}

func (e *NotShortError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_NOT_SHORT, e.Order.metadata()
}
