package connection

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

var start = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)

func TestANewConnectionGetsItsDefaults(t *testing.T) {
	got, err := Settle(Settings{Channel: "shop", Platform: Shopee{PartnerID: 1, ShopID: 2}}, Standing{Now: start.Add(time.Millisecond)})
	want := Settings{
		Channel: "shop", Mode: DryRun, Platform: Shopee{PartnerID: 1, ShopID: 2, BaseURL: "https://partner.shopeemobile.com"},
		CutOver: start, LookBack: 30 * 24 * time.Hour, PollInterval: 15 * time.Second, DriftInterval: 6 * time.Hour,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestSettingsAreRefusedWithTheirCause(t *testing.T) {
	stored := &Settings{Platform: Shopee{}, CutOver: start}
	at := func(locations ...Location) Settings { return Settings{Platform: Shopee{}, Locations: locations} }
	east := []string{"east"}
	for want, c := range map[string]struct {
		asked    Settings
		standing Standing
	}{
		"platform: must be one of":   {},
		"cannot be live at first":    {asked: Settings{Platform: Shopee{}, Mode: Live}},
		"cannot change its kind":     {Settings{Platform: TikTokShop{}}, Standing{Stored: stored}},
		"delete the connection":      {Settings{Platform: TikTokShop{}}, Standing{Stored: &Settings{}}},
		"cut_over_time: is fixed":    {Settings{Platform: Shopee{}, CutOver: start.Add(time.Hour)}, Standing{Stored: stored, HasFetched: true}},
		"base_url: must be an https": {asked: Settings{Platform: Shopee{BaseURL: "http://shop.example"}}},
		"must name at least one":     {asked: Settings{Platform: Shopify{BaseURL: "https://shop.example"}}},
		"does not sell from":         {asked: at(Location{"1", east})},
		"would then be offered":      {at(Location{"1", east}, Location{"2", east}), Standing{Warehouses: east}},
		"[1].id: is there twice":     {asked: at(Location{ID: "1"}, Location{ID: "1"})},
	} {
		_, err := Settle(c.asked, c.standing)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
