package connection

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

func onAmazon(channel listing.ChannelID, seller, marketplace string, mode Mode) Settings {
	return Settings{Channel: channel, Mode: mode, Platform: Amazon{SellerID: seller, MarketplaceID: marketplace}}
}

func TestASellersRegionTakesNoSecondConnection(t *testing.T) {
	de, fr := onAmazon("de", "S", germany, Live), onAmazon("fr", "S", france, Live)
	for name, c := range map[string]struct {
		next    Settings
		stored  []Settings
		refused bool
	}{
		"a new one":            {fr, []Settings{de}, true},
		"one that moves there": {fr, []Settings{de, onAmazon("fr", "T", france, Live)}, true},
		"one that was there":   {fr, []Settings{de, fr}, false},
		"another seller's":     {onAmazon("fr", "T", france, Live), []Settings{de}, false},
		"another region's":     {onAmazon("jp", "S", japan, Live), []Settings{de}, false},
		"two shops elsewhere":  {Settings{Channel: "a", Platform: Shopee{ShopID: 1}}, []Settings{{Channel: "b", Platform: Shopee{}}}, false},
	} {
		err := CheckAlone(c.next, c.stored)
		if (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), `"de" is connected to this seller and region`) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSiblingsDivideTheirRegion(t *testing.T) {
	fr := onAmazon("fr", "S", france, Live)
	for want, sibling := range map[string]Settings{
		"1 marketplaces, beside [de], after [de]": onAmazon("de", "S", germany, Live),
		"1 marketplaces, beside [de], after []":   onAmazon("de", "S", germany, DryRun),
		"16 marketplaces, beside [], after []":    onAmazon("de", "S", germany, Paused),
		"15 marketplaces, beside [zz], after []":  onAmazon("zz", "S", germany, Live),
		"0 marketplaces, beside [aa], after [aa]": onAmazon("aa", "S", france, Live),
	} {
		ours, theirs := fr.PartAmong([]Settings{sibling}), sibling.PartAmong([]Settings{fr})
		if got := fmt.Sprintf("%d marketplaces, beside %v, after %v", len(ours.Marketplaces), ours.Siblings, ours.Elders); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		both := slices.Sorted(slices.Values(slices.Concat(ours.Marketplaces, theirs.Marketplaces)))
		if !slices.Equal(both, slices.Sorted(slices.Values(Europe.MarketplaceIDs()))) {
			t.Errorf("%s: together they fetch %v, and not each marketplace once", want, both)
		}
	}
}
