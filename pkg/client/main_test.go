package client_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/inventory"
)

var address, token string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMain(m *testing.M) {
	ctx, stop := context.WithCancel(context.Background())
	dir := must(os.MkdirTemp("", "tallyport-client"))
	defer os.RemoveAll(dir)
	stack := must(devstack.Start(ctx, devstack.Config{Dir: dir}))
	defer func() { must(0, stack.Stop()) }()

	config := server.Config{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0"}
	config.Access.TokenKeys = filepath.Join(dir, "token.pub")
	private, public, err := access.NewKeys()
	must(0, errors.Join(err, os.WriteFile(filepath.Join(dir, "token.key"), private, 0o600), os.WriteFile(config.Access.TokenKeys, public, 0o600)))
	token = must(access.Sign(must(access.ReadSigningKey(filepath.Join(dir, "token.key"))), access.Identity{Subject: "example", Role: access.Admin}, time.Now().Add(time.Hour)))

	srv := must(server.Listen(ctx, config, slog.New(slog.DiscardHandler)))
	defer srv.Close()
	must(0, srv.Open(ctx, client.Addresses{}, func(ctx context.Context, env server.Env) (server.Service, error) {
		return inventory.Open(ctx, inventory.Config{DatabaseURL: stack.Postgres.URL("postgres"), RedisURL: stack.Redis.URL()}, env)
	}))
	served := make(chan error)
	go func() { served <- srv.Serve(ctx) }()
	defer func() {
		stop()
		must(0, <-served)
	}()

	address = srv.Address()
	c := must(client.New(address, client.WithToken(token)))
	defer c.Close()
	must(c.Inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
		Warehouse: &inventoryv1.Warehouse{Id: "east", Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"},
	}))
	must(c.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: "shop", WarehouseIds: []string{"east"}}}))
	m.Run()
}
