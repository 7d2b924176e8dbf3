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
	if l.Err != nil {
		l.readEachField(text)
	}
	return nil
}

// readEachField gets the fields after the malformed one, such as the id that an order is to wait under.
func (l *Lenient[T]) readEachField(text []byte) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(text, &fields) // what is no object has none
	for name, value := range fields {
		alone, _ := json.Marshal(map[string]json.RawMessage{name: value}) // it has just been read
		_ = json.Unmarshal(alone, &l.Value)                               // Err has the first failure
	}
}

// Snapshots converts a page's orders.
func Snapshots[T any](orders []Lenient[T], convert func(T) order.Snapshot) []order.Snapshot {
	snapshots := make([]order.Snapshot, len(orders))
	for i, o := range orders {
		snapshots[i] = convert(o.Value)
		if o.Err != nil { // its status may be what is missing
			snapshots[i].Unreadable, snapshots[i].Paid = o.Err, false
		}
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
