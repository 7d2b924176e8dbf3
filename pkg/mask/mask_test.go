package mask

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

// edited is one edit, in JSON without the outer braces and with ' for ". It gives want, or fails with refused.
type edited struct{ name, update, paths, want, refused string }

func parse[M proto.Message](t *testing.T, fields string) M {
	t.Helper()
	var none M
	message := none.ProtoReflect().New().Interface().(M)
	err := protojson.Unmarshal([]byte("{"+strings.ReplaceAll(fields, "'", `"`)+"}"), message)
	if err != nil {
		t.Fatal(err)
	}
	return message
}

func check[M proto.Message](t *testing.T, before string, cases []edited, keys ...protoreflect.Name) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			current, update := parse[M](t, before), parse[M](t, c.update)
			var got M
			edit, err := Read("it", update, &fieldmaskpb.FieldMask{Paths: strings.Fields(c.paths)}, keys...)
			if err == nil {
				got, err = edit.Apply(current)
			}
			switch {
			case c.refused != "" && (err == nil || !strings.Contains(err.Error(), c.refused)):
				t.Errorf("got %v, want the refusal %q", err, c.refused)
			case c.refused == "" && (err != nil || !proto.Equal(got, parse[M](t, c.want))):
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
			if !proto.Equal(current, parse[M](t, before)) || !proto.Equal(update, parse[M](t, c.update)) {
				t.Errorf("the inputs are now %v and %v", current, update)
			}
		})
	}
}

func TestAnEditOfNestedMessagesAndOneofs(t *testing.T) {
	const (
		key     = "'channelId':'a',"
		shop    = "'shopify':{'baseUrl':'u','clientId':'c'},"
		current = key + shop + "'cap':5"
	)
	check[*channelsyncv1.Connection](t, current, []edited{
		{name: "a leaf", update: key + "'shopify':{'clientId':'d'}", want: key + "'shopify':{'baseUrl':'u','clientId':'d'},'cap':5"},
		{name: "zero is not populated", update: key + "'cap':0", want: current},
		{name: "another member", update: key + "'ownShop':{'url':'v'}", want: key + "'ownShop':{'url':'v'},'cap':5"},
		{name: "a mask clears", update: key + "'mode':'MODE_LIVE'", paths: "cap", want: key + strings.TrimSuffix(shop, ",")},
		{name: "outside the mask nothing counts", update: key + "'cap':-1", paths: "mode", want: current},
		{name: "a path into an absent member", update: "'channelId':'a'", paths: "amazon.base_url", want: current},
		{name: "everything", update: key + "'cap':1", paths: "*", want: key + "'cap':1"},
		{name: "a message in the mask is whole", update: key + "'shopify':{'clientId':'d'}", paths: "shopify", refused: "it.shopify.base_url"},
		{name: "the result is validated", update: key + "'lowStock':{'threshold':1}", refused: "it.low_stock.channel_id"},
		{name: "no key", update: "'cap':1", refused: "it.channel_id"},
		{name: "a bad etag", update: key + `'etag':'\n'`, refused: "it.etag"},
		{name: "an unknown path", update: key + "'cap':1", paths: "lowStock", refused: "low_stock"},
		{name: "an unknown leaf", update: key + "'cap':1", paths: "shopify.url", refused: `"url" is not a field of Shopify`},
		{name: "into a list", update: key + "'cap':1", paths: "locations.id", refused: "set as a whole"},
		{name: "everything and more", update: key + "'cap':1", paths: "* cap", refused: "the only path"},
	}, "channel_id")
}

func TestAnEditOfMapsListsAndDurations(t *testing.T) {
	const (
		a, b    = "'a':{'amount':1,'currency':'USD'}", "'b.c':{'amount':2,'currency':'EUR'}"
		current = "'coupons':{" + a + "}"
	)
	check[*reconciliationv1.Policy](t, current, []edited{
		{name: "other entries stay", update: "'coupons':{" + b + "}", want: "'coupons':{" + a + "," + b + "}"},
		{name: "an entry is whole", update: "'coupons':{'a':{'currency':'USD'}}", want: "'coupons':{'a':{'currency':'USD'}}"},
		{name: "the map in the mask", update: "'coupons':{" + b + "}", paths: "coupons", want: "'coupons':{" + b + "}"},
		{name: "entries in the mask", update: "'coupons':{" + b + "}", paths: "coupons.a coupons.`b.c`", want: "'coupons':{" + b + "}"},
	})
	check[*reconciliationv1.Policy](t, "'gracePeriod':'60.5s','maxOrdersPerHour':9,'maxAmountsPerHour':[{'currency':'USD'}]", []edited{{
		name:   "a list and a duration are whole, and an optional zero is populated",
		update: "'gracePeriod':'0s','maxOrdersPerHour':0,'maxAmountsPerHour':[{'currency':'EUR'}]",
		want:   "'gracePeriod':'0s','maxOrdersPerHour':0,'maxAmountsPerHour':[{'currency':'EUR'}]",
	}})
}
