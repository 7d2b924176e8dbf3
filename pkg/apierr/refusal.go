// Package apierr is the one place where errors become gRPC statuses.
package apierr

import (
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Metadata holds the facts of a refusal, under the keys that its reason documents.
type Metadata map[string]string

// A Refusal is an outcome that the caller can act on. Its message reaches the caller.
type Refusal interface {
	error
	Refusal() (commonv1.ErrorReason, Metadata)
}

// InvalidError reports a malformed field.
type InvalidError struct {
	Field   string
	Problem string
}

// Invalid reports what is wrong with a field, in words that read on after its name.
func Invalid(field, format string, args ...any) error {
	return &InvalidError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

func (e *InvalidError) Error() string { return e.Field + ": " + e.Problem }

func (e *InvalidError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT, Metadata{"field": e.Field}
}

// NotFoundError reports that a request names something that does not exist.
type NotFoundError struct {
	Kind, ID string
}

func (e *NotFoundError) Error() string { return fmt.Sprintf("%s %q does not exist", e.Kind, e.ID) }

func (e *NotFoundError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_NOT_FOUND, Metadata{"kind": e.Kind, "id": e.ID}
}

// ExistsError reports that an id is taken by something other than what the request describes.
type ExistsError struct {
	Kind, ID string
}

func (e *ExistsError) Error() string {
	return fmt.Sprintf("%s %q already exists, and differs from this one", e.Kind, e.ID)
}

func (e *ExistsError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ALREADY_EXISTS, Metadata{"kind": e.Kind, "id": e.ID}
}

// StaleError reports that a request was made against a version that is no longer current.
type StaleError struct {
	Field, Seen, Current string
}

func (e *StaleError) Error() string {
	return fmt.Sprintf("%s %s is not current (%s is): read again before changing it", e.Field, e.Seen, e.Current)
}

func (e *StaleError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_STALE_VERSION, Metadata{"seen": e.Seen, "current": e.Current}
}

// ExceededError reports a request for more units than an order or a transfer has for that action.
type ExceededError struct {
	Holder, Action   string
	SKU              sku.Master
	Requested, Limit int64
}

func (e *ExceededError) Error() string {
	return fmt.Sprintf("cannot %s %d of %s: the %s has %d left to %[1]s", e.Action, e.Requested, e.SKU, e.Holder, e.Limit)
}

func (e *ExceededError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_QUANTITY_EXCEEDED, Metadata{"sku": string(e.SKU), "requested": fmt.Sprint(e.Requested), "limit": fmt.Sprint(e.Limit)}
}

// NotMappedError reports a listing that no mapping gives a meaning.
type NotMappedError struct {
	ChannelID, ListingSKU string
}

func (e *NotMappedError) Error() string {
	return fmt.Sprintf("listing %q of channel %q is not mapped: map it with SetListing, then try again", e.ListingSKU, e.ChannelID)
}

func (e *NotMappedError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_LISTING_NOT_MAPPED, Metadata{"channel_id": e.ChannelID, "listing_sku": e.ListingSKU}
}

// FullError reports that a bounded queue or pool has no room.
type FullError struct {
	What string
}

func (e *FullError) Error() string { return e.What + " is full: retry with back-off" }

func (e *FullError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED, nil
}

// UnavailableError reports that a server did not answer. Cause is for logs: callers hear only its kind.
type UnavailableError struct {
	Server string
	Cause  error
}

func (e *UnavailableError) Error() string {
	state := " is unavailable"
	if why := postgres.Diagnose(e.Cause); why != "" {
		state += " (" + why + ")"
	}
	return e.Server + state + " and the call may have taken effect: repeat it unchanged"
}

func (e *UnavailableError) Unwrap() error { return e.Cause }

func (e *UnavailableError) Refusal() (commonv1.ErrorReason, Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, nil
}
