package blackbox

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tallyport/tallyport/pkg/access"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/secret"
	"github.com/tallyport/tallyport/test/internal/pki"
)

// intendedRoles reads the table of roles, by "service/Method".
func intendedRoles(t *testing.T) map[string][]string {
	_, table, _ := strings.Cut(string(must(os.ReadFile("testdata/roles.md"))(t)), "| Service | Calls | Roles |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	roles, service := map[string][]string{}, ""
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.ReplaceAll(row, " ", ""), "|")
		if cells[1] != "" {
			service = strings.ToLower(cells[1])
		}
		for method := range strings.SplitSeq(cells[2], ",") {
			roles[service+"/"+method] = strings.Split(cells[3], ",")
		}
	}
	return roles
}

// callEmpty sends an empty request, and returns the first answer's error.
func callEmpty(ctx context.Context, conn *grpc.ClientConn, method protoreflect.MethodDescriptor) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name()))
	if err != nil {
		return err
	}
	_ = stream.SendMsg(new(emptypb.Empty)) // a refusal comes from RecvMsg
	return stream.RecvMsg(new(emptypb.Empty))
}

func TestEveryMethodIsForItsIntendedRoles(t *testing.T) {
	t.Parallel()
	g := newGuardedWithReporting(t, "--rate-limits", "rider=0")
	conns := map[access.Role]*grpc.ClientConn{"": must(client.Dial(g.process.Address, g.tls()))(t)}
	for _, role := range access.Roles {
		scope := map[access.Role]access.Scope{access.Rider: rider("A")}[role]
		conns[role] = must(client.Dial(g.process.Address, g.tls(), client.WithToken(g.token(role, scope, time.Hour))))(t)
	}
	for _, conn := range conns {
		defer conn.Close()
	}
	grpcurl := []string{"-cacert", g.own.CA, "-cert", g.own.Cert, "-key", g.own.Key, g.process.Address, "list"}
	runProgram(t, must(devstack.Find("grpcurl"))(t), grpcurl...).failed(t, "needs a token")
	served := runProgram(t, must(devstack.Find("grpcurl"))(t), append([]string{"-H", "authorization: bearer " + g.token(access.Viewer, nil, time.Hour)}, grpcurl...)...).succeeded(t)

	intended, reads := intendedRoles(t), regexp.MustCompile(`^(Get|BatchGet|List|Watch|Preview|Audit$|ReadLedger$|ReadLotDates$|Resolve$|ResolveKit$|IdentifyProducts$)`)
	for _, service := range regexp.MustCompile(`tallyport\.(\w+)\S+`).FindAllStringSubmatch(served, -1) {
		methods := must(protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service[0])))(t).(protoreflect.ServiceDescriptor).Methods()
		for i := range methods.Len() {
			method := methods.Get(i)
			name := service[1] + "/" + string(method.Name())
			allowed := append([]string{"admin"}, intended[name]...)
			if reads.MatchString(string(method.Name())) || strings.HasPrefix(name, "reporting/Report") {
				allowed = append(allowed, "viewer", "operator", "service")
			} else if intended[name] == nil {
				t.Errorf("%s is not in testdata/roles.md", name)
			}
			delete(intended, name)
			wantReason(t, callEmpty(t.Context(), conns[""], method), "UNAUTHENTICATED")
			for _, role := range access.Roles {
				err := callEmpty(t.Context(), conns[role], method)
				if denied := reasonOf(err) == "PERMISSION_DENIED"; denied == slices.Contains(allowed, string(role)) || client.Undecided(err) {
					t.Errorf("%s as %s: %v", name, role, err)
				}
			}
		}
	}
	equal(t, "intended, but not served", intended, map[string][]string{})
	equal(t, "health", must(healthpb.NewHealthClient(conns[""]).Check(t.Context(), nil))(t).GetStatus().String(), "SERVING")
}

func wantOutside(t *testing.T, err error, scope access.Dimension) {
	t.Helper()
	wantReason(t, err, "PERMISSION_DENIED")
	equal(t, "scope", client.Metadata(err)["scope"], string(scope))
}

func TestAScopeKeepsACallerToItsOwn(t *testing.T) {
	t.Parallel()
	g, ctx := newGuarded(t, "all"), t.Context()
	admin := g.shop(access.Admin, nil)
	admin.open(stock{"MUG": 20, "CUP@west": 5})
	admin.list("pair", parts{"MUG": 2})
	both := admin.on(&inv.Channel{Id: g.deployment.Name, WarehouseIds: []string{"east", "west"}, AllowSplit: true})
	ok(t, both.reserve("split", lines{"MUG": 1, "CUP": 1}, confirmed))
	platform := g.shop(access.OrderPlatform, access.Scope{access.ByChannel: {"shop"}})
	east, west := g.shop(access.Warehouse, access.Scope{access.ByWarehouse: {"east"}}), g.shop(access.Warehouse, access.Scope{access.ByWarehouse: {"west"}})

	t.Run("purchase orders", func(t *testing.T) { wantPurchasesKeptToTheirWarehouse(t, g) })
	t.Run("costs", func(t *testing.T) { wantCostsKeptFromOthers(t, g) })
	t.Run("opening costs", func(t *testing.T) { wantOnlyOperatorsToSetCosts(t, g) })
	t.Run("a channel", func(t *testing.T) {
		ok(t, platform.reserve("mine", lines{"*pair": 1}, confirmed))
		equal(t, "listed", len(must(platform.ListReservations(ctx, &inv.ListReservationsRequest{}))(t).GetReservations()), 1)
		wantOutside(t, errOf(platform.GetReservation(ctx, &inv.GetReservationRequest{ChannelId: both.channel, OrderId: "split"})), access.ByChannel)
		wantOutside(t, errOf(platform.BatchReserve(ctx, &inv.BatchReserveRequest{Requests: []*inv.ReserveRequest{
			{OrderId: "a", Lines: lines{"MUG": 1}.order()}, {ChannelId: both.channel, OrderId: "b", Lines: lines{"MUG": 1}.order()},
		}})), access.ByChannel)
		wantOutside(t, errOf(must(platform.WatchEvents(ctx, &inv.WatchEventsRequest{}))(t).Recv()), access.ByChannel)
		entries := must(admin.ListLedgerEntries(ctx, &inv.ListLedgerEntriesRequest{ChannelId: "shop", OrderId: "mine"}))(t).GetEntries()
		equal(t, "caller", entries[0].GetCaller(), "the-order-platform")
		equal(t, "its part of a SKU's ledger", must(platform.ListLedgerEntries(ctx, &inv.ListLedgerEntriesRequest{Sku: "MUG"}))(t).GetEntries(), entries)
	})
	t.Run("a warehouse's stock", func(t *testing.T) {
		ship := func(s *shop, l lines) error {
			return errOf(s.ShipReservation(ctx, &inv.ShipReservationRequest{RequestId: fmt.Sprint(l), ChannelId: both.channel, OrderId: "split", Lines: l.partial()}))
		}
		wantOutside(t, west.adjust("MUG", 1), access.ByWarehouse)
		wantOutside(t, errOf(west.GetReservation(ctx, &inv.GetReservationRequest{ChannelId: "shop", OrderId: "mine"})), access.ByWarehouse)
		for _, l := range []lines{nil, {"MUG": 1}, {"MUG@east": 1}} {
			wantOutside(t, ship(west, l), access.ByWarehouse)
		}
		left := func(l lines) error {
			return errOf(east.ShipReservation(ctx, &inv.ShipReservationRequest{RequestId: "left", ChannelId: both.channel, OrderId: "split", Lines: l.partial(), AlreadyShipped: true}))
		}
		wantOutside(t, left(nil), access.ByWarehouse)
		ok(t, ship(west, lines{"CUP@west": 1}))
		wantOutside(t, left(lines{"CUP": 3}), access.ByWarehouse)
		wantOutside(t, errOf(west.ReturnReservation(ctx, &inv.ReturnReservationRequest{RequestId: "back", ChannelId: "shop", OrderId: "mine"})), access.ByWarehouse)
		ok(t, ship(east, nil))
	})
	t.Run("a warehouse's transfers", func(t *testing.T) {
		id, elsewhere := "t-"+g.deployment.Name, g.as(access.Warehouse, access.Scope{access.ByWarehouse: {"cn"}}).Transfer
		create := &tr.CreateTransferRequest{RequestId: "1", TransferId: id, OriginWarehouseId: "east", DestinationWarehouseId: "west", Mode: tr.TransportMode_TRANSPORT_MODE_ROAD, Lines: lines{"MUG": 2}.packed()}
		wantOutside(t, errOf(west.node.Transfer.CreateTransfer(ctx, create)), access.ByWarehouse)
		must(east.node.Transfer.CreateTransfer(ctx, create))(t)
		wantOutside(t, errOf(west.node.Transfer.CancelTransfer(ctx, &tr.CancelTransferRequest{RequestId: "2", TransferId: id, Reason: "no"})), access.ByWarehouse)
		wantOutside(t, errOf(east.node.Transfer.PutAway(ctx, &tr.PutAwayRequest{RequestId: "2", TransferId: id})), access.ByWarehouse)
		wantOutside(t, errOf(elsewhere.GetTransfer(ctx, &tr.GetTransferRequest{TransferId: id})), access.ByWarehouse)
		wantOutside(t, errOf(elsewhere.ListTransfers(ctx, &tr.ListTransfersRequest{})), access.ByWarehouse)
		equal(t, "listed", len(must(west.node.Transfer.ListTransfers(ctx, &tr.ListTransfersRequest{DestinationWarehouseId: "west"}))(t).GetTransfers()), 1)
		equal(t, "in the timeline", must(west.node.Transfer.GetTransfer(ctx, &tr.GetTransferRequest{TransferId: id}))(t).GetTimeline()[0].GetCaller(), "the-warehouse")
		equal(t, "in the ledger", must(admin.ListLedgerEntries(ctx, &inv.ListLedgerEntriesRequest{TransferId: id}))(t).GetEntries()[0].GetCaller(), "the-warehouse")
	})
	t.Run("a rider", func(t *testing.T) {
		openSite(t, admin.node.Client, nil)
		a, b := g.as(access.Rider, rider("A")).Dispatch, g.as(access.Rider, rider("B")).Dispatch
		wantOutside(t, errOf(b.ReportPickup(ctx, &dis.ReportPickupRequest{RequestId: "1", TaskId: "task", RiderId: "A", Version: 1})), access.ByRider)
		wantReason(t, errOf(b.ReportPickup(ctx, &dis.ReportPickupRequest{RequestId: "1", TaskId: "task", Version: 1})), "STALE_VERSION")
		wantOutside(t, errOf(b.GetTask(ctx, &dis.GetTaskRequest{TaskId: "task"})), access.ByRider)
		wantOutside(t, errOf(must(b.WatchRiderTasks(ctx, &dis.WatchRiderTasksRequest{RiderId: "A"}))(t).Recv()), access.ByRider)
		equal(t, "listed", len(must(b.ListTasks(ctx, &dis.ListTasksRequest{}))(t).GetTasks()), 0)
		must(a.ReportPickup(ctx, &dis.ReportPickupRequest{RequestId: "2", TaskId: "task", Version: 1}))(t)
		history := must(a.GetTask(ctx, &dis.GetTaskRequest{TaskId: "task"}))(t).GetHistory()
		equal(t, "caller", history[len(history)-1].GetCaller(), "the-rider")
	})
	t.Run("a channel's tickets", func(t *testing.T) {
		books := admin.node.Reconciliation
		ok(t, both.reserve("oversold", lines{"CUP": 9}, confirmed, func(r *inv.ReserveRequest) { r.AcceptShortfall = true }))
		var tickets []*rec.Ticket
		eventually(t, "there is a ticket", func() bool {
			tickets = must(books.ListTickets(ctx, &rec.ListTicketsRequest{ChannelId: both.channel}))(t).GetTickets()
			return len(tickets) > 0
		})
		other, own := g.as(access.Operator, access.Scope{access.ByChannel: {"shop"}}), g.as(access.Operator, access.Scope{access.ByChannel: {both.channel}})
		wantOutside(t, errOf(other.Reconciliation.ApproveTicket(ctx, &rec.ApproveTicketRequest{RequestId: "1", TicketId: tickets[0].GetId()})), access.ByChannel)
		must(own.Reconciliation.GetTicket(ctx, &rec.GetTicketRequest{TicketId: tickets[0].GetId()}))(t)
	})
}

// openSite makes the site north, the riders A and B, and a task for A.
func openSite(t *testing.T, c *client.Client, carries *dis.ReservationKey) {
	must(c.Dispatch.CreateSite(t.Context(), &dis.CreateSiteRequest{Site: &dis.Site{Id: "north"}}))(t)
	for _, id := range []string{"A", "B"} {
		must(c.Dispatch.RegisterRider(t.Context(), &dis.RegisterRiderRequest{Rider: &dis.Rider{SiteId: "north", Id: id}}))(t)
	}
	must(c.Dispatch.CreateTask(t.Context(), &dis.CreateTaskRequest{RequestId: "0", SiteId: "north", TaskId: "task", OrderId: "x", Assignee: &dis.CreateTaskRequest_RiderId{RiderId: "A"}, Reservation: carries}))(t)
}

func TestWorkWaitsWhileAServicesTokenIsRefused(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, "inventory", "--sku-mapping-address", "127.0.0.1:1")
	s := g.shop(access.Admin, nil)
	s.open(stock{"MUG": 5})
	ok(t, s.reserve("x", lines{"MUG": 1}, confirmed))
	token := file(t, g.token(access.Service, nil, -time.Minute))
	dispatch := g.serve("dispatch", "--inventory-address", g.process.Address, "--service-token-file", token)
	openSite(t, dispatch.as(access.Admin, nil), &dis.ReservationKey{ChannelId: "shop", OrderId: "x"})
	pickUp := func(c *client.Client) error {
		return errOf(c.Dispatch.ReportPickup(t.Context(), &dis.ReportPickupRequest{RequestId: "1", TaskId: "task", Version: 1}))
	}

	wantReason(t, pickUp(dispatch.as(access.Rider, rider("A"))), "UNAVAILABLE")
	eventually(t, "the refusal is logged", func() bool { return strings.Contains(dispatch.process.Output(), "the token expired") })
	s.wantStock("MUG", "5/1/4")

	fresh := g.token(access.Service, nil, time.Hour)
	ok(t, os.WriteFile(token, []byte(fresh+"\n"), 0o600))
	again := dispatch.as(access.Rider, rider("A"))
	eventually(t, "the pickup is decided", func() bool { return !client.Undecided(pickUp(again)) })
	s.wantStock("MUG", "4/0/4")
	entries := must(s.ListLedgerEntries(t.Context(), &inv.ListLedgerEntriesRequest{ChannelId: "shop", OrderId: "x"}))(t).GetEntries()
	equal(t, "caller", entries[len(entries)-1].GetCaller(), "the-rider")
	equal(t, "a token is logged", strings.Contains(dispatch.process.Output()+g.process.Output(), "eyJ"), false)
}

func TestTheDoorOfAGuardedServer(t *testing.T) {
	t.Parallel()
	g, ctx := newGuarded(t, "inventory", "--sku-mapping-address", "127.0.0.1:1", "--rate-limits", "warehouse=1"), t.Context()
	list := func(c *client.Client) error {
		return errOf(c.Inventory.ListWarehouses(ctx, &inv.ListWarehousesRequest{}))
	}
	watch := func(c *client.Client) (err error) {
		for stream := must(c.Inventory.WatchEvents(ctx, &inv.WatchEventsRequest{}))(t); err == nil; {
			_, err = stream.Recv()
		}
		return err
	}
	stranger := must(pki.New(t.TempDir()))(t)

	t.Run("takes only its authority's certificates and tokens", func(t *testing.T) {
		foreign := must(stranger.Issue("client"))(t)
		for _, files := range []secret.TLS{{CA: g.own.CA}, {CA: g.own.CA, Cert: foreign.Cert, Key: foreign.Key}} {
			equal(t, "code", status.Code(list(g.connect(client.WithTLS(must(files.Client())(t))))), codes.Unavailable)
		}
		equal(t, "code without TLS", status.Code(list(connect(t, g.process.Address))), codes.Unavailable)
		forged := must(stranger.Token(access.Identity{Subject: "ada", Role: access.Admin}, time.Now().Add(time.Hour)))(t)
		wantReason(t, list(g.connect(client.WithToken(forged))), "UNAUTHENTICATED")
	})
	t.Run("ends a stream with its token", func(t *testing.T) {
		err := watch(g.connect(client.WithToken(g.token(access.Viewer, nil, 3*time.Second))))
		wantReason(t, err, "UNAUTHENTICATED")
		contains(t, err.Error(), "expired")
	})
	t.Run("limits each caller alone", func(t *testing.T) {
		hasty := g.as(access.Warehouse, nil)
		eventually(t, "a call is refused", func() bool { return atOnce(5, func(int) error { return list(hasty) })["RESOURCE_EXHAUSTED"] > 0 })
		greedy := g.as(access.Operator, nil)
		for range 32 {
			must(must(greedy.Inventory.WatchEvents(t.Context(), &inv.WatchEventsRequest{}))(t).Recv())(t)
		}
		wantReason(t, watch(greedy), "RESOURCE_EXHAUSTED")
		ok(t, list(g.as(access.Viewer, nil)))
	})
	t.Run("picks up a new certificate", func(t *testing.T) {
		files := must(g.authority.Issue("inventory"))(t)
		renewed := must(tls.LoadX509KeyPair(files.Cert, files.Key))(t)
		eventually(t, "it is served", func() bool {
			conn := must((&tls.Dialer{Config: must(g.own.Client())(t)}).DialContext(ctx, "tcp", g.process.Address))(t)
			defer conn.Close()
			return conn.(*tls.Conn).ConnectionState().PeerCertificates[0].Equal(renewed.Leaf)
		})
	})
	t.Run("lets in the command line with a key that was added", func(t *testing.T) {
		key := filepath.Join(t.TempDir(), "new.key")
		tallyport(t, "token", "keygen", "--key", key, "--public", g.authority.TokenKeys).succeeded(t)
		tallyport(t, "token", "keygen", "--key", key, "--public", g.authority.TokenKeys).failed(t, "never overwritten")
		tallyport(t, "token", "create", "--key", key, "--subject", "ada", "--role", "rider").failed(t, "needs a site")
		token := tallyport(t, "token", "create", "--key", key, "--subject", "ada", "--role", "viewer").succeeded(t)
		audit := []string{"audit", "--address", g.process.Address, "--tls-ca", g.own.CA, "--tls-cert", g.own.Cert, "--tls-key", g.own.Key}
		tallyport(t, audit...).failed(t, "needs a token", "TALLYPORT_TOKEN")
		eventually(t, "the token is taken", func() bool { return tallyport(t, append(audit, "--token", token)...).code == 0 })
	})
}
