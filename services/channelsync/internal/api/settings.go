package api

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	defaultLookBack      = 30 * 24 * time.Hour
	defaultPollInterval  = 15 * time.Second
	defaultDriftInterval = 6 * time.Hour
	oldestShopifyVersion = "2026-04"
)

// settle fills in a connection's defaults, and checks it against what is stored.
func settle(c *channelsyncv1.Connection, current store.Connection, channel *inventoryv1.Channel) error {
	var fields apierr.Fields
	was := current.Settings
	c.Mode = cmp.Or(c.GetMode(), channelsyncv1.Mode_MODE_DRY_RUN)
	start := cmp.Or(current.ResumeTime, time.Now()).Truncate(time.Second)
	c.CutOverTime = cmp.Or(c.GetCutOverTime(), was.GetCutOverTime(), timestamppb.New(start))
	c.LookBack = cmp.Or(c.GetLookBack(), durationpb.New(defaultLookBack))
	c.PollInterval = cmp.Or(c.GetPollInterval(), durationpb.New(defaultPollInterval))
	c.DriftInterval = cmp.Or(c.GetDriftInterval(), durationpb.New(defaultDriftInterval))
	fields.Time(c.GetCutOverTime(), "connection.cut_over_time")
	settlePlatform(&fields, c)
	checkLocations(&fields, c.GetLocations(), channel)

	switch {
	case was == nil && c.GetMode() == channelsyncv1.Mode_MODE_LIVE:
		fields.Fail("connection.mode", "cannot be live at first: start with a dry run, and look at ListFigures")
	case was != nil && fmt.Sprintf("%T", c.GetPlatform()) != fmt.Sprintf("%T", was.GetPlatform()):
		fields.Fail("connection.platform", "cannot change its kind: delete the connection first")
	case current.HasFetched && !proto.Equal(c.GetCutOverTime(), was.GetCutOverTime()):
		fields.Fail("connection.cut_over_time", "is fixed, since orders have been fetched")
	}
	return fields.Err()
}

func settlePlatform(fields *apierr.Fields, c *channelsyncv1.Connection) {
	address := func(field string, value *string, standard string) {
		*value = cmp.Or(*value, standard)
		if !safeURL(*value) {
			fields.Fail("connection."+field, "must be an https URL, or http on loopback, with no user name, query or fragment")
		} else if strings.HasSuffix(field, "base_url") {
			*value = strings.TrimRight(*value, "/")
		}
	}
	switch p := c.GetPlatform().(type) {
	case *channelsyncv1.Connection_Amazon:
		address("amazon.base_url", &p.Amazon.BaseUrl, "https://sellingpartnerapi-na.amazon.com")
		address("amazon.token_url", &p.Amazon.TokenUrl, "https://api.amazon.com/auth/o2/token")
		if len(c.GetLocations()) > 0 {
			fields.Fail("connection.locations", "must be empty: Amazon takes one figure for a listing")
		}
	case *channelsyncv1.Connection_Shopify:
		address("shopify.base_url", &p.Shopify.BaseUrl, "")
		if p.Shopify.ApiVersion = cmp.Or(p.Shopify.GetApiVersion(), oldestShopifyVersion); p.Shopify.GetApiVersion() < oldestShopifyVersion {
			fields.Fail("connection.shopify.api_version", "must be %s or later", oldestShopifyVersion)
		}
		if len(c.GetLocations()) == 0 {
			fields.Fail("connection.locations", "must name at least one of the shop's locations")
		}
	case *channelsyncv1.Connection_Shopee:
		address("shopee.base_url", &p.Shopee.BaseUrl, "https://partner.shopeemobile.com")
	case *channelsyncv1.Connection_TiktokShop:
		address("tiktok_shop.base_url", &p.TiktokShop.BaseUrl, "https://open-api.tiktokglobalshop.com")
		address("tiktok_shop.token_url", &p.TiktokShop.TokenUrl, "https://auth.tiktok-shops.com/api/v2/token/refresh")
	case *channelsyncv1.Connection_OwnShop:
		address("own_shop.url", &p.OwnShop.Url, "")
	default:
		fields.Fail("connection.platform", "must be one of amazon, shopify, shopee, tiktok_shop and own_shop")
	}
}

func safeURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return false
	}
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

func checkLocations(fields *apierr.Fields, locations []*channelsyncv1.Location, channel *inventoryv1.Channel) {
	ids, warehouses := map[string]bool{}, map[string]bool{}
	for i, location := range locations {
		field := fmt.Sprintf("connection.locations[%d]", i)
		if ids[location.GetId()] {
			fields.Fail(field+".id", "is there twice")
		}
		ids[location.GetId()] = true
		for _, id := range location.GetWarehouseIds() {
			if !slices.Contains(channel.GetWarehouseIds(), id) {
				fields.Fail(field+".warehouse_ids", "has %q, which the channel does not sell from", id)
			} else if warehouses[id] {
				fields.Fail(field+".warehouse_ids", "has %q again, whose stock would then be offered twice", id)
			}
			warehouses[id] = true
		}
	}
}
