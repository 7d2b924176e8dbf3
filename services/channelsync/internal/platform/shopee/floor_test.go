package shopee

import (
	"encoding/json"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func TestStockAtOtherLocationsCountsTowardsAPromotion(t *testing.T) {
	var s stocked
	err := json.Unmarshal([]byte(`{"stock_info_v2":{"summary_info":{"total_reserved_stock":6},
		"seller_stock":[{"location_id":"a","stock":9},{"location_id":"b","stock":2}]}}`), &s)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range []struct {
		entries []*platform.Entry
		want    int64
	}{
		{[]*platform.Entry{{}}, 6},
		{[]*platform.Entry{{Location: "a"}, {Location: "b"}}, 6},
		{[]*platform.Entry{{Location: "a"}}, 4},
		{[]*platform.Entry{{Location: "b"}}, 0},
	} {
		if got := s.floor(c.entries); got != c.want {
			t.Errorf("case %d: got %d, want %d", i, got, c.want)
		}
	}
}
