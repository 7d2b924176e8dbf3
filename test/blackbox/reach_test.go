package blackbox

import (
	"crypto/rand"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/client"
)

// bearer is one kind of scoped token. All but the rider are admins, so that only the scope holds them.
type bearer struct {
	name  string
	scope access.Scope
	// through is what its own orders, tasks and transfers may touch, where it has no limit of that kind.
	through access.Scope
	conn    *grpc.ClientConn
}

func (b bearer) role() access.Role {
	if b.scope.Limits(access.ByRider) {
		return access.Rider
	}
	return access.Admin
}

func bearers() []bearer {
	const channel, warehouse, site = access.ByChannel, access.ByWarehouse, access.BySite
	shop, east, north := []string{"shop"}, []string{"east"}, []string{"north"}
	return []bearer{
		{name: "channel", scope: access.Scope{channel: shop}, through: access.Scope{warehouse: {"east", "west"}}},
		{name: "warehouse", scope: access.Scope{warehouse: east}, through: access.Scope{site: east}},
		{name: "site", scope: access.Scope{site: north}, through: access.Scope{warehouse: east}},
		{name: "site with no warehouse", scope: access.Scope{site: {"loose", "new-1", "new-2", "new-3"}}, through: access.Scope{warehouse: {}}},
		{name: "rider", scope: rider("A"), through: access.Scope{warehouse: east}},
		{name: "channel and warehouse", scope: access.Scope{channel: shop, warehouse: east}, through: access.Scope{site: east}},
		{name: "site and warehouse", scope: access.Scope{site: {"hub"}, warehouse: east}},
		{name: "site and channel", scope: access.Scope{site: north, channel: shop}, through: access.Scope{warehouse: {"east", "west"}}},
	}
}

// mutatingCalls are the served methods that do not promise to change nothing, by name.
func mutatingCalls() map[string]protoreflect.MethodDescriptor {
	calls := map[string]protoreflect.MethodDescriptor{}
	for file := range protoregistry.GlobalFiles.RangeFiles {
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				method := methods.Get(j)
				_, served := access.RuleOf(pathOf(method))
				reads := method.Options().(*descriptorpb.MethodOptions).GetIdempotencyLevel() == descriptorpb.MethodOptions_NO_SIDE_EFFECTS
				if served && !reads && !method.IsStreamingServer() {
					calls[string(method.Name())] = method
				}
			}
		}
	}
	return calls
}

func pathOf(method protoreflect.MethodDescriptor) string {
	return fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())
}

// trial is an installation in which requests are drawn for one bearer at a time.
type trial struct {
	*mathrand.Rand
	t      *testing.T
	g      *guarded
	calls  map[string]protoreflect.MethodDescriptor
	admin  *grpc.ClientConn
	db     database
	bearer bearer
	// shopURL is where connections point: a server of the test's own.
	shopURL string
	serial  int
	// routes are those that the next transfers take.
	routes []string
}

func (g *guarded) dial(role access.Role, scope access.Scope) *grpc.ClientConn {
	conn := must(client.Dial(g.process.Address, g.tls(), client.WithToken(g.token(role, scope, time.Hour))))(g.t)
	g.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// send makes a call from JSON, under a new request id.
func (x *trial) send(conn *grpc.ClientConn, name, body string) error {
	method := x.calls[name]
	request := dynamicpb.NewMessage(method.Input())
	if err := protojson.Unmarshal([]byte("{"+body+"}"), request); err != nil {
		x.t.Fatalf("%s {%s}: %v", name, body, err)
	}
	if id := method.Input().Fields().ByName("request_id"); id != nil {
		request.Set(id, protoreflect.ValueOfString(rand.Text()))
	}
	return conn.Invoke(x.t.Context(), pathOf(method), request, dynamicpb.NewMessage(method.Output()))
}

// arrange makes a call with no limits.
func (x *trial) arrange(name, format string, args ...any) {
	x.t.Helper()
	body := fmt.Sprintf(format, args...)
	if err := x.send(x.admin, name, body); err != nil {
		x.t.Fatalf("%s {%s}: %v", name, body, err)
	}
}

// try sends a request as a bearer, and fails the test for each change outside its scope.
func (x *trial) try(b bearer, name, body string) (tookEffect bool) {
	x.changes()
	err := x.send(b.conn, name, body)
	if client.Undecided(err) {
		x.t.Fatalf("%s {%s} as a %s: %v", name, body, b.name, err)
	}
	changes := x.changes()
	for _, c := range changes {
		if why := c.beyond(b); why != "" {
			x.t.Errorf("%s {%s} as a %s changed %s: %s\nfrom %s\nto   %s", name, body, b.name, c.Table, why, c.Before, c.After)
			break
		}
	}
	return err == nil && (len(changes) > 0 || slices.Contains(traceless, name))
}

// traceless calls succeed with no change to see: of a request id, or of a model with too little data.
var traceless = []string{"VoidRequest", "TrainModel"}

const (
	// Each bearer that may make a call sends it this often, and on until one bearer has had an effect.
	casesPerBearer = 5
	maxRounds      = 30
)

func TestNoCallChangesAnythingOutsideItsTokensScope(t *testing.T) {
	t.Parallel()
	g := newGuardedWithReporting(t, "--rate-limits", "rider=0")
	ownShop := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer ownShop.Close()
	x := &trial{t: t, g: g, calls: mutatingCalls(), admin: g.dial(access.Admin, nil), db: openDatabase(t, g.deployment.DatabaseURL, "public"), shopURL: ownShop.URL}
	all, generators := bearers(), x.generators()
	for name := range x.calls {
		if generators[name] == nil {
			t.Fatalf("%s changes something, and has no generator", name)
		}
	}
	for i, b := range all {
		all[i].conn = g.dial(b.role(), b.scope)
	}
	x.db.exec(string(must(os.ReadFile("testdata/changes.sql"))(t)))
	x.open()

	var cases, admitted, effective int
	for _, name := range slices.Sorted(maps.Keys(x.calls)) {
		t.Run(name, func(t *testing.T) {
			var seed [32]byte
			copy(seed[:], name)
			x.t, x.db.t, x.Rand = t, t, mathrand.New(mathrand.NewChaCha8(seed))
			able, unable := x.divide(all, name)

			x.bearer = all[0]
			body := generators[name]()
			for _, b := range unable {
				x.try(b, name, body)
			}
			sent, effects := x.tryInRounds(able, name, generators[name])
			cases += len(unable) + sent
			admitted += sent
			effective += effects
		})
	}
	t.Logf("%d calls, %d cases; %d got past the policy, and %d of those took effect", len(x.calls), cases, admitted, effective)
	if effective < admitted/3 {
		t.Errorf("only %d of %d requests took effect, which proves too little", effective, admitted)
	}
}

// divide tells the bearers that may make a call at all from those that may not.
func (x *trial) divide(all []bearer, name string) (able, unable []bearer) {
	for _, b := range all {
		if errOf(access.Identity{Role: b.role(), Scope: b.scope}.Authorise(pathOf(x.calls[name]))) == nil {
			able = append(able, b)
		} else {
			unable = append(unable, b)
		}
	}
	return able, unable
}

func (x *trial) tryInRounds(able []bearer, name string, generate func() string) (sent, effects int) {
	rounds := casesPerBearer
	switch method := x.calls[name]; {
	case slices.Contains(intricate, name):
		rounds = maxRounds
	case method.Parent().Name() == "TransferService" && name != "CreateTransfer": // each step waits for a workflow
		rounds = 1
	case method.Input().Fields().ByName("ticket_id") != nil:
		rounds = 2
	}
	x.routes = nil
	for round := 0; len(able) > 0 && (round < rounds || effects == 0); round++ {
		if round == maxRounds {
			x.t.Errorf("%s never took effect", name)
			break
		}
		for _, b := range able {
			x.bearer = b
			sent++
			if x.try(b, name, generate()) {
				effects++
			}
		}
	}
	return sent, effects
}

// intricate calls have the most ways to reach stock.
var intricate = []string{"Reserve", "ShipReservation", "ReturnReservation", "EndAllotment", "ForceCloseTask"}
