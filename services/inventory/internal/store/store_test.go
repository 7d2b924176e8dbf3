package store

import (
	"context"
	"crypto/rand"
	"log"
	"os"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

var server *devstack.Postgres

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	stack, err := devstack.Start(context.Background(), devstack.Config{Dir: dir})
	if err != nil {
		log.Fatal(err)
	}
	server = stack.Postgres
	m.Run()
	_, _ = stack.Stop(), os.RemoveAll(dir) // the tests' results stand either way
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newDatabase(t testing.TB) string {
	t.Helper()
	url, err := server.Database(t.Context(), "test_"+rand.Text())
	check(t, err)
	return url
}

func open(t testing.TB, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url, time.Minute)
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

// newStore has the warehouses east and west, and the channels shop and stall, which split orders between them.
func newStore(t testing.TB) *Store {
	t.Helper()
	s, warehouses := open(t, newDatabase(t)), []stock.WarehouseID{"east", "west"}
	for _, id := range warehouses {
		_, err := s.CreateWarehouse(t.Context(), stock.Warehouse{ID: id, Kind: "domestic", Country: "US"})
		check(t, err)
	}
	for _, id := range []stock.ChannelID{"shop", "stall"} {
		_, err := s.SetChannel(t.Context(), id, "", func(stock.Channel) (stock.Channel, error) {
			return stock.Channel{ID: id, Warehouses: warehouses, AllowSplit: true}, nil
		})
		check(t, err)
	}
	return s
}

func (s *Store) exec(t testing.TB, sql string) {
	t.Helper()
	_, err := s.db.Reports.Exec(t.Context(), sql)
	check(t, err)
}

// commit fails the test if a command is refused.
func (s *Store) commit(ctx context.Context, t testing.TB, commands ...stock.Command) {
	t.Helper()
	results, _, err := s.Commit(ctx, jobsOf(commands...), Quick)
	check(t, err)
	for _, result := range results {
		check(t, result.Err)
	}
}

func adjust(warehouse, master string, delta int64) stock.Command {
	return stock.Adjust{Row: rowKey(warehouse, master), Delta: delta}
}

func reserve(order stock.OrderKey, demand ...sku.Item) *stock.Reserve {
	command := &stock.Reserve{Order: order, Demand: demand}
	for _, item := range demand {
		command.Lines = append(command.Lines, stock.Line{Item: stock.Item{SKU: item.SKU}, Quantity: item.Quantity})
	}
	return command
}

func TestACommitIsDeafToItsCaller(t *testing.T) {
	s := newStore(t)
	ctx, leave := context.WithCancel(t.Context())
	leave()

	s.commit(ctx, t, adjust("east", "MUG", 1))
}

func TestAnOrderKeepsWhatLaterCommandsOfItsBatchDid(t *testing.T) {
	s, order := newStore(t), orderKey("shop", "x")
	s.commit(t.Context(), t, adjust("east", "MUG", 1))

	s.commit(t.Context(), t, reserve(order, sku.Item{SKU: "MUG", Quantity: 1}), stock.Freeze{Order: order, Frozen: true, Owner: "review"})

	r, err := s.Reservation(t.Context(), order)
	check(t, err)
	if !r.Frozen || len(r.Freezes) != 1 {
		t.Errorf("frozen is %t, by %v", r.Frozen, r.Freezes)
	}
}
