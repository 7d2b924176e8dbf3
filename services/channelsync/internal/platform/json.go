package platform

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// Decimal is an amount of money, which platforms write as a JSON string or number.
type Decimal string

func (d *Decimal) UnmarshalJSON(text []byte) error {
	*d = Decimal(bytes.Trim(text, `"`))
	return nil
}

// In is 0 for an amount that is missing or malformed: stock must be reserved all the same.
func (d Decimal) In(currency string) int64 {
	amount, _ := money.Parse(string(d), currency)
	return amount
}

// Lenient is a value that may be malformed: an order, which must not fail the others on its page, or
// an address, which must not fail its order.
type Lenient[T any] struct {
	Value T
	Err   error
}

func (l *Lenient[T]) UnmarshalJSON(text []byte) error {
	l.Err = json.Unmarshal(text, &l.Value)
	return nil
}

// Snapshots converts a page's orders.
func Snapshots[T any](orders []Lenient[T], convert func(T) order.Snapshot) []order.Snapshot {
	snapshots := make([]order.Snapshot, len(orders))
	for i, o := range orders {
		snapshots[i] = convert(o.Value)
		snapshots[i].Unreadable = o.Err
	}
	return snapshots
}

// Unix is the zero time for 0.
func Unix(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}
