package amazon

import "github.com/tallyport/tallyport/services/channelsync/internal/platform"

// stockData are the data sets that a read of a listing's stock includes.
const stockData = "fulfillmentAvailability,attributes"

// itemStock is a listing's live quantities, and those last submitted. A sale lowers only the live ones.
type itemStock struct {
	Offers     offers `json:"fulfillmentAvailability"`
	Attributes platform.Lenient[struct {
		Submitted []availability `json:"fulfillment_availability"`
	}] `json:"attributes"`
}

// submitted is nil if Amazon does not say.
func (s itemStock) submitted() *int64 {
	places := s.Attributes.Value.Submitted
	if s.Attributes.Err != nil || len(places) == 0 {
		return nil
	}
	var total int64
	for _, place := range places {
		total += place.Quantity
	}
	return &total
}
