// Package run wires services to servers.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync"
	"github.com/tallyport/tallyport/services/console"
	"github.com/tallyport/tallyport/services/dispatch"
	"github.com/tallyport/tallyport/services/inventory"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/services/reporting"
	"github.com/tallyport/tallyport/services/skumapping"
	"github.com/tallyport/tallyport/services/transfer"
)

// Settings are those of any process that serves.
type Settings struct {
	Server    server.Config `embed:""`
	LogLevel  slog.Level    `default:"info" help:"debug, info, warn or error. debug logs every call."`
	LogFormat string        `default:"json" enum:"json,text" help:"json or text."`
}

func (s Settings) listen(ctx context.Context) (*server.Server, error) {
	server.LimitMemory()
	return server.Listen(ctx, s.Server, s.logger())
}

func (s Settings) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: s.LogLevel}
	var handler slog.Handler = slog.NewJSONHandler(os.Stderr, options)
	if s.LogFormat == "text" {
		handler = slog.NewTextHandler(os.Stderr, options)
	}
	return slog.New(handler)
}

// Serve has one subcommand for each service, and one for all of them.
type Serve struct {
	SKUMapping     serveSKUMapping     `cmd:"" name:"sku-mapping" help:"Turn listings and kits into master SKUs."`
	Inventory      serveInventory      `cmd:"" help:"Reserve stock."`
	Dispatch       serveDispatch       `cmd:"" help:"Assign deliveries to riders."`
	Transfer       serveTransfer       `cmd:"" help:"Take goods between warehouses."`
	Reconciliation serveReconciliation `cmd:"" help:"Match orders, payments and stock, and compensate."`
	ChannelSync    serveChannelSync    `cmd:"" help:"Tell sales platforms what is left, and bring their orders in."`
	Reporting      serveReporting      `cmd:"" help:"Report on stock, its cost and what to buy."`
	Console        serveConsole        `cmd:"" help:"Serve the pages for staff."`
	All            serveAll            `cmd:"" help:"Every service, on one address."`
}

// A service that runs alone is told where those that it calls are.
type (
	callsSKUMapping struct {
		SKUMappingAddress string `name:"sku-mapping-address" required:"" placeholder:"ADDR" help:"Where the SKU mapping service listens."`
	}
	callsInventory struct {
		InventoryAddress string `required:"" placeholder:"ADDR" help:"Where the inventory service listens."`
	}
	callsDispatch struct {
		DispatchAddress string `required:"" placeholder:"ADDR" help:"Where the dispatch service listens."`
	}
	callsTransfer struct {
		TransferAddress string `required:"" placeholder:"ADDR" help:"Where the transfer service listens."`
	}
)

type serveSKUMapping struct {
	Settings `embed:""`
	Config   skumapping.Config `embed:""`
}

func (c *serveSKUMapping) Run(ctx context.Context) error {
	return c.serve(ctx, client.Addresses{}, opener("SKU mapping", skumapping.Open, c.Config))
}

type serveInventory struct {
	Settings `embed:""`
	Config   inventory.Config `embed:""`
	callsSKUMapping
}

func (c *serveInventory) Run(ctx context.Context) error {
	return c.serve(ctx, client.Addresses{SKUMapping: c.SKUMappingAddress}, opener("inventory", inventory.Open, c.Config))
}

type serveDispatch struct {
	Settings `embed:""`
	Config   dispatch.Config `embed:""`
	callsInventory
}

func (c *serveDispatch) Run(ctx context.Context) error {
	return c.serve(ctx, client.Addresses{Inventory: c.InventoryAddress}, opener("dispatch", dispatch.Open, c.Config))
}

type serveTransfer struct {
	Settings `embed:""`
	Config   transfer.Config `embed:""`
	Temporal durable.Config  `embed:""`
	Money    money.Reporting `embed:""`
	callsInventory
	callsDispatch
	SKUMappingAddress string `name:"sku-mapping-address" placeholder:"ADDR" help:"Where the SKU mapping service listens. Its products give the value of lines that declare none."`
}

func (c *serveTransfer) Run(ctx context.Context) error {
	c.Config.Temporal = c.Temporal
	c.Config.Money = c.Money
	others := client.Addresses{SKUMapping: c.SKUMappingAddress, Inventory: c.InventoryAddress, Dispatch: c.DispatchAddress}
	return c.serve(ctx, others, opener("transfer", transfer.Open, c.Config))
}

type serveReconciliation struct {
	Settings `embed:""`
	Config   reconciliation.Config `embed:""`
	Temporal durable.Config        `embed:""`
	callsSKUMapping
	callsInventory
	callsTransfer
}

func (c *serveReconciliation) Run(ctx context.Context) error {
	c.Config.Temporal = c.Temporal
	others := client.Addresses{SKUMapping: c.SKUMappingAddress, Inventory: c.InventoryAddress, Transfer: c.TransferAddress}
	return c.serve(ctx, others, opener("reconciliation", reconciliation.Open, c.Config))
}

type serveChannelSync struct {
	Settings `embed:""`
	Config   channelsync.Config `embed:""`
	callsSKUMapping
	callsInventory
	ReconciliationAddress string `required:"" placeholder:"ADDR" help:"Where the reconciliation service listens."`
}

func (c *serveChannelSync) Run(ctx context.Context) error {
	others := client.Addresses{SKUMapping: c.SKUMappingAddress, Inventory: c.InventoryAddress, Reconciliation: c.ReconciliationAddress}
	return c.serve(ctx, others, opener("channel sync", channelsync.Open, c.Config))
}

type serveReporting struct {
	Settings `embed:""`
	Config   reporting.Config `embed:""`
	Money    money.Reporting  `embed:""`
	callsSKUMapping
	callsInventory
	callsTransfer
}

func (c *serveReporting) Run(ctx context.Context) error {
	c.Config.Money = c.Money
	others := client.Addresses{SKUMapping: c.SKUMappingAddress, Inventory: c.InventoryAddress, Transfer: c.TransferAddress}
	return c.serve(ctx, others, opener("reporting", reporting.Open, c.Config))
}

type serveConsole struct {
	Settings `embed:""`
	Config   console.Config `embed:""`
	Others   struct {
		Default        string `name:"address" placeholder:"ADDR" help:"Where the services listen that have no address of their own below."`
		Inventory      string `name:"inventory-address" placeholder:"ADDR" help:"Where the inventory service listens."`
		SKUMapping     string `name:"sku-mapping-address" placeholder:"ADDR" help:"Where the SKU mapping service listens."`
		Dispatch       string `name:"dispatch-address" placeholder:"ADDR" help:"Where the dispatch service listens."`
		Transfer       string `name:"transfer-address" placeholder:"ADDR" help:"Where the transfer service listens."`
		Reconciliation string `name:"reconciliation-address" placeholder:"ADDR" help:"Where the reconciliation service listens."`
		ChannelSync    string `name:"channel-sync-address" placeholder:"ADDR" help:"Where channel sync listens."`
		Reporting      string `kong:"-"` // no page shows a report
	} `embed:""`
}

func (c *serveConsole) Run(ctx context.Context) error {
	at := client.Addresses(c.Others)
	if at.Default == "" && slices.Contains([]string{at.Inventory, at.SKUMapping, at.Dispatch, at.Transfer, at.Reconciliation, at.ChannelSync}, "") {
		return errors.New("the console calls every service but reporting: pass --address, or an address for each")
	}
	c.Config.Listen = cmp.Or(c.Config.Listen, "127.0.0.1:7080")
	return c.serve(ctx, at, opener("the console", console.Open, c.Config))
}

type serveAll struct {
	Settings `embed:""`
	Configs  configs `embed:""`
}

func (c *serveAll) Run(ctx context.Context) error {
	if c.Configs.Reporting.DatabaseURL == "" {
		c.logger().WarnContext(ctx, "there are no reports without --reporting-database-url: give it an empty database, and it fills that from the ledger")
	}
	return c.serve(ctx, client.Addresses{}, c.Configs.openers()...)
}

// configs holds the settings of every service.
type configs struct {
	SKUMapping     skumapping.Config     `embed:""`
	Inventory      inventory.Config      `embed:""`
	Dispatch       dispatch.Config       `embed:""`
	Transfer       transfer.Config       `embed:""`
	Reconciliation reconciliation.Config `embed:""`
	ChannelSync    channelsync.Config    `embed:""`
	Reporting      reporting.Config      `embed:""`
	Console        console.Config        `embed:""`
	Temporal       durable.Config        `embed:""`
	Money          money.Reporting       `embed:""`
}

func (c configs) openers() []server.Opener {
	c.Transfer.Temporal, c.Reconciliation.Temporal = c.Temporal, c.Temporal
	c.Transfer.Money, c.Reporting.Money = c.Money, c.Money
	all := []server.Opener{
		opener("SKU mapping", skumapping.Open, c.SKUMapping),
		opener("inventory", inventory.Open, c.Inventory),
		opener("dispatch", dispatch.Open, c.Dispatch),
		opener("transfer", transfer.Open, c.Transfer),
		opener("reconciliation", reconciliation.Open, c.Reconciliation),
		opener("channel sync", channelsync.Open, c.ChannelSync),
	}
	if c.Reporting.DatabaseURL != "" {
		all = append(all, opener("reporting", reporting.Open, c.Reporting))
	}
	if c.Console.Listen != "" {
		all = append(all, opener("the console", console.Open, c.Console))
	}
	return all
}

func opener[C any](name string, open func(context.Context, C, server.Env) (server.Service, error), config C) server.Opener {
	return func(ctx context.Context, env server.Env) (server.Service, error) {
		service, err := open(ctx, config, env)
		if err != nil {
			return nil, fmt.Errorf("start %s: %w", name, err)
		}
		return service, nil
	}
}

func (s Settings) serve(ctx context.Context, others client.Addresses, services ...server.Opener) error {
	srv, err := s.listen(ctx)
	if err != nil {
		return err
	}
	defer srv.Close()
	if err := srv.Open(ctx, others, services...); err != nil {
		return err
	}
	return srv.Serve(ctx)
}
