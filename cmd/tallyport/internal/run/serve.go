// Package run wires services to servers.
package run

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/inventory"
	"github.com/tallyport/tallyport/services/skumapping"
)

// Settings are those of any process that serves.
type Settings struct {
	Server    server.Config `embed:""`
	LogLevel  slog.Level    `default:"info" help:"debug, info, warn or error. debug logs every call."`
	LogFormat string        `default:"json" enum:"json,text" help:"json or text."`
}

func (s Settings) listen(ctx context.Context) (*server.Server, error) {
	options := &slog.HandlerOptions{Level: s.LogLevel}
	var handler slog.Handler = slog.NewJSONHandler(os.Stderr, options)
	if s.LogFormat == "text" {
		handler = slog.NewTextHandler(os.Stderr, options)
	}
	return server.Listen(ctx, s.Server, slog.New(handler))
}

// Serve has one subcommand for each service, and one for all of them.
type Serve struct {
	Inventory  serveInventory  `cmd:"" help:"Reserve stock."`
	SKUMapping serveSKUMapping `cmd:"" name:"sku-mapping" help:"Turn listings and kits into master SKUs."`
	All        serveAll        `cmd:"" help:"Every service, on one address."`
}

type serveInventory struct {
	Settings          `embed:""`
	Inventory         inventory.Config `embed:""`
	SKUMappingAddress string           `name:"sku-mapping-address" required:"" placeholder:"ADDR" help:"Where the SKU mapping service listens."`
}

func (c *serveInventory) Run(ctx context.Context) error {
	c.Inventory.SKUMappingAddress = c.SKUMappingAddress
	return c.serve(ctx, services{inventory: &c.Inventory})
}

type serveSKUMapping struct {
	Settings   `embed:""`
	SKUMapping skumapping.Config `embed:""`
}

func (c *serveSKUMapping) Run(ctx context.Context) error {
	return c.serve(ctx, services{skuMapping: &c.SKUMapping})
}

type serveAll struct {
	Settings   `embed:""`
	Inventory  inventory.Config  `embed:""`
	SKUMapping skumapping.Config `embed:""`
}

func (c *serveAll) Run(ctx context.Context) error {
	return c.serve(ctx, services{inventory: &c.Inventory, skuMapping: &c.SKUMapping})
}

func (s Settings) serve(ctx context.Context, chosen services) error {
	srv, err := s.listen(ctx)
	if err != nil {
		return err
	}
	defer srv.Close()
	return chosen.serve(ctx, srv, func() {})
}

// services holds the settings of those that a process runs.
type services struct {
	skuMapping *skumapping.Config
	inventory  *inventory.Config
}

// serve opens the services, calls ready, and answers calls until ctx ends. A service that is
// given no address for another finds it on this server, still over gRPC.
func (s services) serve(ctx context.Context, srv *server.Server, ready func()) error {
	var opened []server.Service
	defer func() {
		for _, service := range opened {
			service.Close()
		}
	}()
	if s.skuMapping != nil {
		service, err := skumapping.Open(ctx, *s.skuMapping, srv.Env())
		if err != nil {
			return fmt.Errorf("start SKU mapping: %w", err)
		}
		opened = append(opened, service)
	}
	if s.inventory != nil {
		s.inventory.SKUMappingAddress = cmp.Or(s.inventory.SKUMappingAddress, srv.Address())
		service, err := inventory.Open(ctx, *s.inventory, srv.Env())
		if err != nil {
			return fmt.Errorf("start inventory: %w", err)
		}
		opened = append(opened, service)
	}
	ready()
	return srv.Serve(ctx, opened...)
}
