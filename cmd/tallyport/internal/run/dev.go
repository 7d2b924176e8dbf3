package run

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync"
	"github.com/tallyport/tallyport/services/console"
	"github.com/tallyport/tallyport/services/inventory"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/services/reporting"
	"github.com/tallyport/tallyport/services/transfer"
)

// Dev runs the whole stack from one folder.
type Dev struct {
	Settings  `embed:""`
	DataDir   string                 `default:".data" type:"path" placeholder:"DIR" help:"Where the servers keep their data and logs (${default})."`
	Sample    bool                   `help:"Load a made-up seller, and keep its orders flowing."`
	Deadlines transfer.Deadlines     `embed:""`
	WriteOffs transfer.WriteOffs     `embed:""`
	Carriers  transfer.Carriers      `embed:""`
	Outside   reconciliation.Outside `embed:""`
	Webhooks  channelsync.Webhooks   `embed:""`
	Calendar  reporting.Calendar     `embed:""`
	Money     money.Reporting        `embed:""`
	Console   console.Config         `embed:""`

	// Sandbox stands a simulated order system in for the user's. It reports refunds that nobody
	// paid, so it is only for made-up orders.
	Sandbox bool `kong:"-"`
}

// Addresses say where a running stack is.
type Addresses struct {
	GRPC, Console, Metrics, TemporalUI, OrderSystem string
	// EnvFile sets the variables that `tallyport serve` needs to join the stack.
	EnvFile string

	reconciliationDatabase string
}

func (d *Dev) Run(ctx context.Context) error {
	if d.Sample {
		return d.upWithSample(ctx)
	}
	return d.Up(ctx, d.welcome)
}

// Up runs the stack until ctx ends, and calls ready once it takes calls.
func (d *Dev) Up(ctx context.Context, ready func(Addresses)) (err error) {
	srv, err := d.listen(ctx)
	if err != nil {
		return err
	}
	closeServer := sync.OnceFunc(srv.Close)
	defer closeServer()
	stack, err := devstack.Start(ctx, devstack.Config{Dir: d.DataDir, Temporal: true})
	if err != nil {
		return err
	}
	defer func() {
		closeServer() // before the servers that it is connected to
		err = errors.Join(err, stack.Stop())
	}()

	key, err := keptKey(filepath.Join(d.DataDir, "channel-sync.key"))
	if err != nil {
		return err
	}
	all := configs{
		ChannelSync:    channelsync.Config{Keys: []string{key}, Webhooks: d.Webhooks},
		Inventory:      inventory.Config{RedisURL: stack.Redis.URL(), RedisPrefix: "tallyport"},
		Transfer:       transfer.Config{Deadlines: d.Deadlines, WriteOffs: d.WriteOffs, Carriers: d.Carriers},
		Reconciliation: reconciliation.Config{Outside: d.Outside},
		Reporting:      reporting.Config{Calendar: d.Calendar},
		Money:          d.Money,
		Temporal:       durable.Config{Address: stack.Temporal.Address(), Namespace: "default", Prefix: "tallyport"},
	}
	env := fmt.Appendf(nil, "export TALLYPORT_REDIS_URL='%s'\nexport TALLYPORT_TEMPORAL_ADDRESS='%s'\n", stack.Redis.URL(), stack.Temporal.Address())
	env = fmt.Appendf(env, "export TALLYPORT_CHANNEL_SYNC_KEYS='%s'\n", key)
	for _, database := range []struct {
		name, variable string
		url            *string
	}{
		{"sku_mapping", "SKU_MAPPING", &all.SKUMapping.DatabaseURL},
		{"inventory", "INVENTORY", &all.Inventory.DatabaseURL},
		{"dispatch", "DISPATCH", &all.Dispatch.DatabaseURL},
		{"transfer", "TRANSFER", &all.Transfer.DatabaseURL},
		{"reconciliation", "RECONCILIATION", &all.Reconciliation.DatabaseURL},
		{"channel_sync", "CHANNEL_SYNC", &all.ChannelSync.DatabaseURL},
		{"reporting", "REPORTING", &all.Reporting.DatabaseURL},
	} {
		if *database.url, err = stack.Postgres.Database(ctx, database.name); err != nil {
			return err
		}
		env = fmt.Appendf(env, "export TALLYPORT_%s_DATABASE_URL='%s'\n", database.variable, *database.url)
	}
	at := Addresses{
		GRPC: srv.Address(), Metrics: srv.MetricsURL(), TemporalUI: stack.Temporal.UI(), EnvFile: filepath.Join(d.DataDir, "env"),
		reconciliationDatabase: all.Reconciliation.DatabaseURL,
	}
	if err := os.WriteFile(at.EnvFile, env, 0o600); err != nil {
		return err
	}
	all.Console = console.Config{
		Listen: cmp.Or(d.Console.Listen, "127.0.0.1:0"), TemporalUI: cmp.Or(d.Console.TemporalUI, at.TemporalUI+"/namespaces/default"),
		Listening: func(url string) { at.Console = url },
	}
	var extra []server.Opener
	at.OrderSystem = cmp.Or(d.Outside.OrderSystemAddress, "none, so tickets list what to cancel and refund by hand")
	if d.Sandbox {
		at.OrderSystem = "a sandbox, which moves no money and logs what it is asked"
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close()
		all.Reconciliation.OrderSystemAddress, extra = listener.Addr().String(), append(extra, (&outsider{listener: listener}).open)
	}
	if err := srv.Open(ctx, client.Addresses{}, append(all.openers(), extra...)...); err != nil {
		return err
	}
	ready(at)
	return srv.Serve(ctx)
}

// keptKey returns the key in a file, and makes one if there is none.
func keptKey(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		key := make([]byte, 32)
		_, _ = rand.Read(key) // it never fails
		text = base64.StdEncoding.AppendEncode(nil, key)
		err = os.WriteFile(path, text, 0o600)
	}
	return string(text), err
}

func (d *Dev) welcome(at Addresses) {
	grpcurl, err := devstack.Find("grpcurl")
	if err != nil {
		grpcurl = "grpcurl"
	}
	if d.Server.TLSCert == "" {
		grpcurl += " -plaintext"
	}
	if d.Server.Access.On() {
		grpcurl += ` -H "authorization: Bearer $TALLYPORT_TOKEN"`
	}
	fmt.Printf(`Tallyport is up. Ctrl-C stops it.

  Console          %[8]s
  gRPC             %[1]s
  Temporal UI      %[2]s
  Metrics          %[3]s
  Backing servers  %[4]s
  Order system     %[7]s

Try it:

  %[5]s %[1]s list
  %[5]s -d '{"warehouse":{"id":"east","kind":"WAREHOUSE_KIND_DOMESTIC","country":"US"}}' %[1]s %[6]s/CreateWarehouse
  %[5]s -d '{"channel":{"id":"shop","warehouseIds":["east"]}}' %[1]s %[6]s/SetChannel
  %[5]s -d '{"requestId":"first","warehouseId":"east","sku":"MUG-1","delta":10}' %[1]s %[6]s/AdjustStock
  %[5]s -d '{"channelId":"shop","orderId":"1001","lines":[{"sku":"MUG-1","quantity":2}],"confirmed":true}' %[1]s %[6]s/Reserve

`, at.GRPC, at.TemporalUI, at.Metrics, at.EnvFile, grpcurl, "tallyport.inventory.v1.InventoryService", at.OrderSystem, at.Console)
}
