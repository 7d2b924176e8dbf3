// Package idempotency lets a request that is repeated take effect once.
//
// A request id is scoped to its target, and the service holds that target's lock while it reads
// and writes the record. The record commits with the effect; refusals leave none.
package idempotency

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// Key identifies a request.
type Key struct {
	Target    string
	RequestID string
}

// Hash is a digest of what a request asks for.
type Hash [16]byte

// HashOf digests a method's name and its normalised fields; protobuf bytes are not canonical.
// Hashes are stored, so the JSON form of fields may only gain members that are omitted when zero.
func HashOf[F any](method string, fields F) (Hash, error) {
	encoded, err := json.Marshal(fields)
	if err != nil {
		return Hash{}, fmt.Errorf("hash %s request: %w", method, err)
	}
	sum := sha256.Sum256(append([]byte(method+"\x00"), encoded...))
	return Hash(sum[:len(Hash{})]), nil
}

// Record is what is remembered of a request.
type Record struct {
	Key
	Hash Hash
	// Voided bars the id for good; no request with it ever took effect.
	Voided bool
	// Result is the first answer. It is nil once pruned.
	Result []byte
}

// Admit returns nil if a request with this hash is a repeat of the recorded one.
func (r Record) Admit(hash Hash) error {
	switch {
	case r.Voided:
		return &VoidedError{RequestID: r.RequestID}
	case r.Hash != hash:
		return &ReusedError{RequestID: r.RequestID}
	default:
		return nil
	}
}

// ReusedError reports a request id that already stands for another request.
type ReusedError struct {
	RequestID string
}

func (e *ReusedError) Error() string {
	return fmt.Sprintf("request_id %q was used for a different request: give this one a new id", e.RequestID)
}

func (e *ReusedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED, apierr.Metadata{"request_id": e.RequestID}
}

// VoidedError reports a request id that was barred before it arrived.
type VoidedError struct {
	RequestID string
}

func (e *VoidedError) Error() string {
	return fmt.Sprintf("request_id %q was voided and will never take effect: use a new id", e.RequestID)
}

func (e *VoidedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_REQUEST_VOIDED, apierr.Metadata{"request_id": e.RequestID}
}

// Remember returns the record of a request that has just taken effect.
func Remember[R any](key Key, hash Hash, result R) (Record, error) {
	encoded, err := json.Marshal(result)
	return Record{Key: key, Hash: hash, Result: encoded}, err
}

// Replay returns the first result of a recorded request, if one with this hash repeats it. That is
// nil once it is pruned, and the current state then stands in for it.
func Replay[R any](record Record, hash Hash) (*R, error) {
	if err := record.Admit(hash); err != nil || record.Result == nil {
		return nil, err
	}
	first := new(R)
	if err := json.Unmarshal(record.Result, first); err != nil {
		return nil, fmt.Errorf("read the first result of request %q: %w", record.RequestID, err)
	}
	return first, nil
}
