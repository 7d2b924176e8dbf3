package blackbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// setting is how to try one Set call. Its texts are JSON members, with ' for ".
type setting struct {
	// key and least are all that the resource needs, and more is the rest of its first state.
	key, least, more string
	// first and second are partial edits of different fields.
	first, second string
	// optional is a field of more that can be cleared.
	optional string
	// beside goes into the request that creates it, beside the resource.
	beside string
	// reader is the call that reads it, if that is not Get…, and lookup its request, if that is not key.
	reader, lookup string
}

var settings = map[protoreflect.Name]setting{
	"SetChannel": {
		key: "'id':'outlet'", lookup: "'channelId':'outlet'", least: "'warehouseIds':['east']", more: "'allowSplit':true,'safetyBuffer':'2'",
		first: "'priority':3", second: "'allowCrossBorderRelocation':true,'warehousesByCountry':{'US':{'warehouseIds':['east']}}", optional: "allow_split",
	},
	"SetWarehouse": {
		key: "'id':'la'", lookup: "'warehouseId':'la'", least: "'kind':'WAREHOUSE_KIND_DOMESTIC','country':'US'", more: "'timeZone':'America/Los_Angeles'",
		first: "'minShelfLifeDays':30", second: "'name':'Ontario'", optional: "time_zone",
	},
	"SetProduct": {
		key: "'sku':'KIT'", more: "'name':'Kit','components':[{'sku':'CUP','quantity':'2'}],'declaredValue':{'amount':'5','currency':'USD'}",
		first: "'name':'Set'", second: "'declaredValue':{'amount':'6'}", optional: "components",
	},
	"SetListing": {
		key: "'channelId':'shop','listingSku':'cup'", least: "'components':[{'sku':'CUP','quantity':'1'}]", more: "'platformFulfilled':true,'platformIds':{'asin':'A'}",
		first: "'title':'Cup'", second: "'platformIds':{'itemId':'1'}", optional: "platform_fulfilled",
	},
	"SetRules": {key: "'channelId':'shop'", more: "'rules':[{'stripPrefix':'A-'}]", first: "'rules':[{'sameAsMaster':true}]", optional: "rules"},
	"SetSite": {
		key: "'id':'north'", lookup: "'siteId':'north'", more: "'name':'North'",
		first: "'name':'Yard'", second: "'warehouseIds':['east']", optional: "name",
	},
	"SetRider": {
		key: "'siteId':'north','id':'A'", lookup: "'siteId':'north','riderId':'A'", more: "'onShift':false,'capacity':3",
		first: "'name':'Van'", second: "'capacity':4", optional: "capacity",
	},
	"SetLeadTime": {
		key: "'warehouseId':'east','supplier':'Kiln'", reader: "ListLeadTimes", lookup: "'pageSize':1", least: "'days':30", more: "'note':'holiday'",
		first: "'days':45", second: "'note':'strike'", optional: "note",
	},
	"SetSource": {
		key: "'id':'orders'", reader: "ListSources", lookup: "'pageSize':1", more: "'defaultCurrency':'USD','retired':true",
		first: "'defaultChannelId':'shop'", second: "'silentAfter':'60s'", optional: "retired",
	},
	"SetPolicy": {
		more:  "'repair':'MODE_OFF','freeze':'MODE_OFF','breakerTripped':true,'coupons':{'a':{'amount':'1','currency':'USD'}}",
		first: "'maxOrdersPerHour':20", second: "'coupons':{'b':{'amount':'2','currency':'EUR'}}", optional: "breaker_tripped",
	},
	"SetPrice": {
		key: "'channelId':'shop','sku':'CUP'", more: "'price':{'amount':'5','currency':'USD'}",
		first: "'price':{'amount':'6'}", second: "'price':{'currency':'EUR'}", optional: "price",
	},
	"SetStatement": {
		key: "'statementId':'june'", least: "'startTime':'2026-06-01T00:00:00Z','endTime':'2026-07-01T00:00:00Z'",
		more:  "'lines':[{'channelId':'shop','orderId':'1','amount':{'amount':'5','currency':'USD'}}]",
		first: "'startTime':'2026-06-02T00:00:00Z'", second: "'endTime':'2026-07-02T00:00:00Z'", optional: "lines",
	},
	"SetConnection": { // a paused connection calls nothing
		key: "'channelId':'shop'", more: "'cap':'9'", beside: "'credentials':{'secret':'12345678'}",
		least: "'mode':'MODE_PAUSED','shopify':{'baseUrl':'http://127.0.0.1:1','clientId':'a'},'locations':[{'id':'1','warehouseIds':['east']}]",
		first: "'shopify':{'clientId':'b'}", second: "'pollInterval':'60s'", optional: "cap",
	},
}

// setters are the calls that set or update a resource. One with a request id is a step of a process.
func setters() (methods []protoreflect.MethodDescriptor) {
	name := regexp.MustCompile(`^tallyport\..*\.(Set|Update)[A-Z]\w*$`)
	for file := range protoregistry.GlobalFiles.RangeFiles {
		for i := range file.Services().Len() {
			all := file.Services().Get(i).Methods()
			for j := range all.Len() {
				if method := all.Get(j); name.MatchString(string(method.FullName())) && method.Input().Fields().ByName("request_id") == nil {
					methods = append(methods, method)
				}
			}
		}
	}
	return methods
}

// leaves are a resource's values by dotted path. A list is one value.
type leaves map[string]string

func (l leaves) add(t *testing.T, path string, value json.RawMessage) leaves {
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil {
		l[path] = string(must(json.Marshal(value))(t))
	}
	for name, member := range members {
		l.add(t, strings.TrimPrefix(path+"."+name, "."), member)
	}
	return l
}

func maskOf(names ...string) *fieldmaskpb.FieldMask { return &fieldmaskpb.FieldMask{Paths: names} }

func jsonObject(members ...string) string {
	text := strings.Join(strings.Fields(strings.Join(members, " ")), ",")
	return "{" + strings.ReplaceAll(text, "'", `"`) + "}"
}

// setter makes one Set call, and reads its resource back.
type setter struct {
	setting
	t      *testing.T
	conn   *grpc.ClientConn
	method protoreflect.MethodDescriptor
}

func (s setter) invoke(method protoreflect.MethodDescriptor, text, path string) (protoreflect.Message, error) {
	request, response := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	err := protojson.Unmarshal([]byte(text), request)
	if err != nil {
		return nil, err
	}
	if path != "" { // the JSON form of a mask cannot say "*"
		request.Set(method.Input().Fields().ByName("update_mask"), protoreflect.ValueOfMessage(maskOf(path).ProtoReflect()))
	}
	return response, s.conn.Invoke(s.t.Context(), fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name()), request, response)
}

// send returns the etag of the answer. A request has the resource as its first field, or has its fields itself.
func (s setter) send(resource, path, beside string) (string, error) {
	members := resource[1 : len(resource)-1]
	if s.method.Input().Fields().ByName("etag") == nil {
		members = fmt.Sprintf("'%s':%s", s.method.Input().Fields().Get(0).Name(), resource)
	}
	response, err := s.invoke(s.method, jsonObject(members, beside), path)
	if err != nil {
		return "", err
	}
	if response.Descriptor().Fields().ByName("etag") == nil {
		response = response.Get(response.Descriptor().Fields().Get(0)).Message()
	}
	return response.Get(response.Descriptor().Fields().ByName("etag")).String(), nil
}

func (s setter) set(path string, members ...string) error {
	return errOf(s.send(jsonObject(append(members, s.key)...), path, ""))
}

// read returns the resource as JSON, and as its etag and its other leaves.
func (s setter) read() (text, etag string, values leaves) {
	name := cmp.Or(s.reader, "Get"+strings.TrimPrefix(string(s.method.Name()), "Set"))
	reader := s.method.Parent().(protoreflect.ServiceDescriptor).Methods().ByName(protoreflect.Name(name))
	response := must(s.invoke(reader, jsonObject(cmp.Or(s.lookup, s.key)), ""))(s.t)
	field := reader.Output().Fields().Get(0)
	resource := response.Get(field)
	if field.IsList() {
		resource = resource.List().Get(0)
	}
	compact := must(json.Marshal(json.RawMessage(must(protojson.Marshal(resource.Message().Interface()))(s.t))))(s.t)
	values = leaves{}.add(s.t, "", compact)
	etag = strings.Trim(values["etag"], `"`)
	delete(values, "etag")
	return string(compact), etag, values
}

func (s setter) want(what string, want leaves) (etag string) {
	s.t.Helper()
	_, etag, got := s.read()
	equal(s.t, what, got, want)
	return etag
}

func (s setter) followsAIP134() {
	t := s.t
	created := must(s.send(jsonObject(s.key, s.least), "", s.beside))(t)
	_, _, bare := s.read()
	ok(t, s.set("", s.more))
	_, old, want := s.read()
	equal(t, "a new etag", old != "" && old != created, true)
	ok(t, s.set(""))
	equal(t, "etag after an edit of nothing", s.want("after an edit of nothing", want), old)

	edits := []string{s.first, s.second}
	equal(t, "edits at once", atOnce(2, func(i int) error { return s.set("", edits[i]) }), map[string]int{"OK": 2})
	current := s.want("after two partial edits", want.add(t, "", json.RawMessage(jsonObject(s.first))).add(t, "", json.RawMessage(jsonObject(s.second))))

	wantReason(t, s.set(s.optional, "'etag':'"+old+"'"), "STALE_VERSION")
	wantInvalid(t, s.set("nonsense", s.first), "update_mask")
	ok(t, s.set("", s.first, "'etag':'"+old+"'"))
	text, _, _ := s.read()
	for _, path := range []string{"", "*"} {
		equal(t, "etag of what was read and sent back", must(s.send(text, path, ""))(t), current)
	}
	s.want("after refusals and retries", want)

	ok(t, s.set(s.optional, "'etag':'"+current+"'"))
	cleared := strings.ReplaceAll(s.optional, "_", "")
	maps.DeleteFunc(want, func(path, _ string) bool { return strings.EqualFold(strings.Split(path, ".")[0], cleared) })
	s.want("after clearing "+s.optional, want)

	ok(t, s.set("", s.more))
	ok(t, s.set("*", s.least))
	s.want("after replacing all", bare)
	wantReason(t, s.set("", s.more, "'etag':'"+created+"'"), "STALE_VERSION") // though the values are as they were then
}

func TestEverySetCallKeepsWhatItOmitsAndHasAnEtag(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	process := startProcess(t, must(rig.NewDeployment(ctx, sharedStack))(t).Env(), "serve", "all")
	c, conn := connect(t, process.Address), must(client.Dial(process.Address))(t)
	defer conn.Close()
	must(c.Inventory.CreateWarehouse(ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "east", Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"}}))(t)
	must(c.Inventory.SetChannel(ctx, &inv.SetChannelRequest{Channel: &inv.Channel{Id: "shop", WarehouseIds: []string{"east"}}}))(t)
	must(c.Dispatch.CreateSite(ctx, &dis.CreateSiteRequest{Site: &dis.Site{Id: "north"}}))(t)
	must(c.Dispatch.RegisterRider(ctx, &dis.RegisterRiderRequest{Rider: &dis.Rider{SiteId: "north", Id: "A"}}))(t)

	equal(t, "calls that set something", len(setters()), len(settings))
	for _, method := range setters() {
		t.Run(string(method.Name()), func(t *testing.T) {
			tried, listed := settings[method.Name()]
			if !listed || method.Input().Fields().ByName("update_mask") == nil {
				t.Fatal("it needs an update_mask, an etag, and an entry in settings")
			}
			setter{tried, t, conn, method}.followsAIP134()
		})
	}
}
