package blackbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	tracepb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// through is the same shop, reached at a process.
func through(t *testing.T, process *rig.Process) *shop {
	n := &node{Client: connect(t, process.Address), address: process.Address, metricsURL: process.MetricsURL}
	return &shop{InventoryServiceClient: n.Inventory, t: t, ctx: t.Context(), node: n, mapping: n, channel: "shop"}
}

func serverIDs(t *testing.T, dir string) (pids []int) {
	for _, name := range []string{"postgres", "redis", "temporal"} {
		pids = append(pids, must(strconv.Atoi(string(must(os.ReadFile(filepath.Join(dir, name+".pid")))(t))))(t))
	}
	return pids
}

// pastedLines are the commands that `tallyport dev` suggests.
func pastedLines(dev *rig.Process) []string {
	return regexp.MustCompile(`(?m)^  \S*grpcurl .*`).FindAllString(dev.Output(), -1)
}

func TestDevKeepsItsDataAndCleansUpAfterItself(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data with spaces")
	dev := startProcess(t, nil, "dev", "--data-dir", dir)

	pasted := pastedLines(dev)
	equal(t, "lines to paste", len(pasted), 5)
	for _, line := range pasted {
		runProgram(t, "sh", "-c", line).succeeded(t)
	}
	contains(t, dev.Output(), "Order system     none")
	ui := regexp.MustCompile(`Temporal UI +(\S+)`).FindStringSubmatch(dev.Output())[1]
	contains(t, must(fetch(t, ui+"/api/v1/namespaces"))(t), `"default"`)
	tallyport(t, "dev", "--data-dir", dir, "--listen", "127.0.0.1:0").failed(t, "in use by another Tallyport")

	dev.Kill()
	dev = startProcess(t, nil, "dev", "--data-dir", dir)
	through(t, dev).wantStock("MUG-1", "10/2/8")

	for _, pid := range serverIDs(t, dir) { // a power cut
		ok(t, syscall.Kill(-pid, syscall.SIGKILL))
	}
	dev.Kill()
	dev = startProcess(t, nil, "dev", "--data-dir", dir)
	through(t, dev).wantStock("MUG-1", "10/2/8")

	pids := serverIDs(t, dir)
	ok(t, dev.Stop())
	for _, pid := range pids {
		equal(t, "a server after Ctrl-C", fmt.Sprint(syscall.Kill(pid, 0)), syscall.ESRCH.Error())
	}
	tallyport(t, "dev", "--sample", "--data-dir", dir, "--listen", "127.0.0.1:0").failed(t, dir, "holds data that is not the sample's")
}

func TestTheDemoPassesItsChecks(t *testing.T) {
	t.Parallel()
	contains(t, tallyport(t, "demo").succeeded(t), "ok: nothing is oversold", "Every check passed")
}

func TestServicesRunApartAndShutDownGracefully(t *testing.T) {
	t.Parallel()
	d := must(rig.NewDeployment(t.Context(), sharedStack))(t)
	mapping := startProcess(t, d.Env(), "serve", "sku-mapping")
	inventory := startProcess(t, d.Env(), "serve", "inventory", "--sku-mapping-address", mapping.Address, "--log-level", "debug", "--lock-patience", writersPatience.String())
	s := through(t, inventory)
	s.deployment, s.mapping = d, through(t, mapping).node
	s.open(stock{"MUG": 5})
	s.list("pair", parts{"MUG": 2})
	equal(t, "health", health(t, inventory.Address), "SERVING")
	equal(t, "calls", metric(t, inventory.MetricsURL, `tallyport_call_duration_seconds_count{code="OK",method="/tallyport.inventory.v1.InventoryService/AdjustStock"}`), "1")

	watcher := must(s.WatchEvents(s.ctx, &inv.WatchEventsRequest{AfterSequence: s.head()}))(t)
	ok(t, errOf(watcher.Recv()))
	db := s.database()
	release := db.hold("SELECT FROM stock FOR UPDATE")
	inFlight := later(func() error { return s.reserve("x", lines{"*pair": 1}) })
	db.awaitBlocked(1)
	stopped := later(inventory.Stop)
	var err error
	for err == nil {
		_, err = watcher.Recv()
	}
	release()

	wantReason(t, err, "UNAVAILABLE")
	ok(t, inFlight())
	ok(t, stopped())
	contains(t, inventory.Output(), `"method":"/tallyport.inventory.v1.InventoryService/Reserve","caller":"test"`)
}

func TestAServerRefusesWhatIsUnsafeAndKeepsSecrets(t *testing.T) {
	t.Parallel()
	serve := func(url string, args ...string) result {
		return tallyport(t, append([]string{"serve", "sku-mapping", "--listen", "127.0.0.1:0", "--sku-mapping-database-url", url}, args...)...)
	}
	wrongPassword := regexp.MustCompile(`:\w+@`).ReplaceAllString(sharedStack.Postgres.URL("postgres"), ":hunter2@")

	serve(wrongPassword, "--listen", ":0").failed(t, "not a loopback address", "--insecure")
	serve(wrongPassword, "--metrics-listen", "0.0.0.0:0").failed(t, "not a loopback address")
	for url, want := range map[string]string{wrongPassword: "password authentication failed", "postgres://me:hunter2@%zz": "malformed"} {
		refused := serve(url)
		refused.failed(t, want)
		equal(t, "the password is shown", strings.Contains(refused.stderr, "hunter2"), false)
	}
}

// panicky is a service whose every call panics.
type panicky struct {
	inv.InventoryServiceServer
}

func (panicky) Name() string                       { return "panicky" }
func (p panicky) Register(r grpc.ServiceRegistrar) { inv.RegisterInventoryServiceServer(r, p) }
func (panicky) Run(context.Context)                {}
func (panicky) Ping(context.Context) error         { return nil }
func (panicky) Close()                             {}

func TestAPanicOrAHugeRequestFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	n := startNode(t, anyPort, client.Addresses{}, func(context.Context, server.Env) (server.Service, error) { return panicky{}, nil })

	wantReason(t, errOf(n.Inventory.Audit(t.Context(), &inv.AuditRequest{})), "INTERNAL")
	wantReason(t, errOf(must(n.Inventory.WatchEvents(t.Context(), &inv.WatchEventsRequest{}))(t).Recv()), "INTERNAL")
	_, err := n.Inventory.GetStock(t.Context(), &inv.GetStockRequest{Sku: strings.Repeat("x", 5<<20)})
	equal(t, "code", status.Code(err), codes.ResourceExhausted)

	equal(t, "health", health(t, n.address), "SERVING")
}

// collector stands in for an OpenTelemetry collector.
type collector struct {
	tracepb.UnimplementedTraceServiceServer
	exports chan string
}

func (c collector) Export(_ context.Context, request *tracepb.ExportTraceServiceRequest) (*tracepb.ExportTraceServiceResponse, error) {
	c.exports <- request.String()
	return &tracepb.ExportTraceServiceResponse{}, nil
}

func TestTracesReachACollector(t *testing.T) {
	t.Parallel()
	listener, rpc, c := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t), grpc.NewServer(), collector{exports: make(chan string, 100)}
	tracepb.RegisterTraceServiceServer(rpc, c)
	later(func() error { return rpc.Serve(listener) })
	defer rpc.Stop()
	d := must(rig.NewDeployment(t.Context(), sharedStack))(t)
	process := startProcess(t, d.Env(), "serve", "all", "--otlp-endpoint", "http://"+listener.Addr().String())

	through(t, process).open(nil)
	ok(t, process.Stop())

	var spans strings.Builder
	for len(c.exports) > 0 {
		spans.WriteString(<-c.exports)
	}
	contains(t, spans.String(), "InventoryService/SetChannel")
}
