package shopee

import (
	"encoding/json"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// itemLocation is the warehouse of an item on an order. Shopee's reference has a string, and its
// answers often a list. A list of several does not say how many units each has, and so names none.
type itemLocation listing.LocationID

func (l *itemLocation) UnmarshalJSON(text []byte) error {
	var list []json.RawMessage
	if json.Unmarshal(text, &list) == nil && len(list) == 1 {
		text = list[0]
	}
	var id json.Number
	if json.Unmarshal(text, (*string)(&id)) != nil {
		_ = json.Unmarshal(text, &id) // anything else names none
	}
	*l = itemLocation(id)
	return nil
}

func (l itemLocation) has(units int64) []order.Portion {
	if l == "" || units <= 0 {
		return nil
	}
	return []order.Portion{{Location: listing.LocationID(l), Quantity: units}}
}
