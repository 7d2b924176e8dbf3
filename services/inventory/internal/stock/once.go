package stock

import (
	"encoding/json"
	"fmt"

	"github.com/tallyport/tallyport/pkg/idempotency"
)

// RequestID is the caller's name for a request that has no natural key.
type RequestID string

func requestKey(t Target, id RequestID) idempotency.Key {
	// Ids hold no control characters, so a tab keeps the parts apart.
	var target string
	switch {
	case t.IsOrder():
		target = "order\t" + string(t.Order.Channel) + "\t" + string(t.Order.ID)
	case t.IsRow():
		target = "stock\t" + string(t.Row.Warehouse) + "\t" + string(t.Row.SKU)
	case t.IsLot():
		target = "lot\t" + string(t.Lot.SKU) + "\t" + string(t.Lot.Folded)
	default:
		target = "transfer\t" + string(t.Transfer)
	}
	return idempotency.Key{Target: target, RequestID: string(id)}
}

// Unkeyed is a command that needs a request id to be safe to repeat.
type Unkeyed interface {
	Command
	method() string
}

type once struct {
	Unkeyed
	id   RequestID
	hash idempotency.Hash
}

// Once makes a command take effect at most once under id.
func Once(id RequestID, command Unkeyed) (Command, error) {
	hash, err := idempotency.HashOf(command.method(), command)
	return once{Unkeyed: command, id: id, hash: hash}, err
}

func (c once) needs(b *Book, n *Needs) {
	n.Requests = append(n.Requests, requestKey(c.Target(), c.id))
	c.Unkeyed.needs(b, n)
}

func (c once) apply(s *step) error {
	key := requestKey(c.Target(), c.id)
	record, seen := s.Requests[key]
	if !seen {
		s.requestID, s.record = c.id, &idempotency.Record{Key: key, Hash: c.hash}
		return c.Unkeyed.apply(s)
	}
	if err := record.Admit(c.hash); err != nil {
		return err
	}
	s.outcome.Replayed = true
	if record.Result == nil {
		return nil // pruned: the current state stands in for it
	}
	if err := json.Unmarshal(record.Result, &s.outcome); err != nil {
		return fmt.Errorf("read the first result of request %q: %w", c.id, err)
	}
	return nil
}

// Void bars a request id that has not taken effect. Its outcome is replayed if the id has.
type Void struct {
	Of Target
	ID RequestID
}

func (c Void) Target() Target { return c.Of }

func (c Void) needs(_ *Book, n *Needs) { n.Requests = append(n.Requests, requestKey(c.Of, c.ID)) }

func (c Void) apply(s *step) error {
	key := requestKey(c.Of, c.ID)
	record, seen := s.Requests[key]
	if !seen {
		s.record = &idempotency.Record{Key: key, Voided: true}
	}
	s.outcome.Replayed = seen && !record.Voided
	return nil
}
