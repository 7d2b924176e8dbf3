package blackbox

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func (s *shop) redis() *redis.Client {
	c := redis.NewClient(must(redis.ParseURL(s.deployment.RedisURL))(s.t))
	s.t.Cleanup(func() { _ = c.Close() })
	return c
}

func (s *shop) gateKey(sku string) string { return s.deployment.Name + ":{east}:" + sku }

// forge writes figures that claim to be newer than any real ones.
func (s *shop) forge(c *redis.Client, sku string, physical, reserved int) error {
	return errOf(c.TxPipelined(s.ctx, func(tx redis.Pipeliner) error {
		tx.Del(s.ctx, s.gateKey(sku))
		tx.HSet(s.ctx, s.gateKey(sku), "physical", physical, "reserved", reserved, "claimed", 0, "version", 1<<50)
		tx.PExpire(s.ctx, s.gateKey(sku), time.Second)
		return nil
	}))
}

// pinGate keeps some figures in Redis until the test ends.
func (s *shop) pinGate(sku string, physical, reserved int) {
	c := s.redis()
	ok(s.t, s.forge(c, sku, physical, reserved))
	repeatedly(s.t, func() { _ = s.forge(c, sku, physical, reserved) })
}

// repeatedly runs act in the background until the test ends.
func repeatedly(t testing.TB, act func()) {
	done := later(func() error {
		for ; t.Context().Err() == nil; time.Sleep(2 * time.Millisecond) {
			act()
		}
		return nil
	})
	t.Cleanup(func() { _ = done() })
}

func TestARetryAfterTheSellOutIsToldItHasTheUnit(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	ok(t, s.reserve("x", lines{"MUG": 1}))
	retry := func() bool { return must(s.Reserve(s.ctx, s.request("x", lines{"MUG": 1})))(t).GetReplayed() }

	equal(t, "replayed while Redis says sold out", retry(), true)
	ok(t, s.redis().Del(s.ctx, s.gateKey("MUG")).Err())
	equal(t, "replayed once Redis has forgotten", retry(), true)
}

func TestNothingThatHappensToRedisChangesADecision(t *testing.T) {
	t.Parallel()
	stack := ownStack(t)
	const callers, orders, units = 8, 60, 100
	for name, fault := range map[string]func(s *shop, c *redis.Client, sku string){
		"flushed":     func(s *shop, c *redis.Client, _ string) { c.FlushAll(s.ctx); c.ScriptFlush(s.ctx) },
		"too high":    func(s *shop, c *redis.Client, sku string) { _ = s.forge(c, sku, 1e6, 0) },
		"too low":     func(s *shop, c *redis.Client, sku string) { _ = s.forge(c, sku, 0, 0) },
		"not hashes":  func(s *shop, c *redis.Client, sku string) { c.Set(s.ctx, s.gateKey(sku), "junk", time.Second) },
		"not numbers": func(s *shop, c *redis.Client, sku string) { c.HSet(s.ctx, s.gateKey(sku), "reserved", "junk") },
		"stopped":     nil,
	} {
		t.Run(name, func(t *testing.T) {
			s := newShopOn(t, stack, nil)
			c := s.redis()
			for i := range callers {
				ok(t, s.adjust(fmt.Sprint("SKU-", i), units))
				if fault != nil {
					repeatedly(t, func() { fault(s, c, fmt.Sprint("SKU-", i)) })
				}
			}

			// Each caller has its own SKU, so the right answer to each of its orders is known.
			var sent atomic.Int64
			got := atOnce(callers, func(i int) error {
				random, left := rand.New(rand.NewPCG(7, uint64(i))), int64(units)
				for n := range orders {
					if sent.Add(1) == callers*orders/4 && fault == nil {
						t.Cleanup(func() { ok(t, stack.Redis.Start(s.ctx)) })
						if err := stack.Redis.Stop(); err != nil {
							return err
						}
					}
					quantity, want := 1+random.Int64N(5), "INSUFFICIENT_STOCK"
					if quantity <= left {
						left, want = left-quantity, "OK"
					}
					if got := reasonOf(s.reserve(fmt.Sprint(i, "-", n), lines{fmt.Sprint("SKU-", i): quantity})); got != want {
						t.Errorf("order %d of caller %d: got %s, want %s", n, i, got, want)
					}
				}
				return nil
			})
			equal(t, "callers", got, map[string]int{"OK": callers})
			equal(t, "availability", s.offered("SKU-0", true), s.stock("SKU-0").GetAvailable())
		})
	}
}

func TestWrongFiguresInRedisDoNotLast(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	c := s.redis()
	shows := func(want int64) func() bool { return func() bool { return s.offered("MUG", false) == want } }
	forged := func() bool { ok(t, s.forge(c, "MUG", 99, 0)); return shows(99)() }

	eventually(t, "the storefront reads Redis", forged)
	equal(t, "consistent read", s.offered("MUG", true), 5)
	eventually(t, "the figure has expired", shows(5))

	eventually(t, "the storefront reads Redis", forged)
	ok(t, c.Persist(s.ctx, s.gateKey("MUG")).Err())
	equal(t, "a figure with no expiry", s.offered("MUG", false), 5)

	eventually(t, "the storefront reads Redis", forged)
	ok(t, errOf(s.RefreshGate(s.ctx, &inv.RefreshGateRequest{Stocks: []*inv.StockKey{{WarehouseId: "east", Sku: "MUG"}}})))
	equal(t, "after RefreshGate", s.offered("MUG", false), 5)
}

func TestOrdersResumeAfterPostgresIsBack(t *testing.T) {
	t.Parallel()
	stack := ownStack(t)
	s := newShopOn(t, stack, stock{"MUG": 5})
	ok(t, s.reserve("before", lines{"MUG": 1}))

	ok(t, stack.Postgres.Stop())
	wantReason(t, s.reserve("during", lines{"MUG": 1}), "UNAVAILABLE")
	wantReason(t, errOf(s.ListStock(s.ctx, &inv.ListStockRequest{})), "UNAVAILABLE")
	eventually(t, "health says so", func() bool { return health(t, s.node.address) == "NOT_SERVING" })

	ok(t, stack.Postgres.Start(t.Context()))
	eventually(t, "the order goes through", func() bool { return s.reserve("during", lines{"MUG": 1}) == nil })
	eventually(t, "health says so", func() bool { return health(t, s.node.address) == "SERVING" })
	eventually(t, "reads work", func() bool {
		stock, _ := s.GetStock(s.ctx, &inv.GetStockRequest{WarehouseId: "east", Sku: "MUG"})
		return figures(stock.GetStock()) == "5/2/3"
	})
}

func TestAFloodFillsOnlyItsOwnShareOfTheQueue(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	quiet := s.on(&inv.Channel{Id: "quiet"})
	db, large := s.database(), s.manyKits(50) // as 5,000 lines, the server's memory budget would hold them back first
	release := db.hold("SELECT FROM stock FOR UPDATE")
	blocked := maps.Clone(large) // which also caches the kits, or the flood would wait for SKU mapping
	blocked["MUG"] = 1
	first := later(func() error { return s.reserve("blocked", blocked, acceptShortfall) })
	db.awaitBlocked(1)

	// A channel may queue 100,000 lines.
	ctx, leave := context.WithCancel(s.ctx)
	defer leave()
	answers := make(chan error, 21)
	for i := range cap(answers) {
		go func() { answers <- errOf(s.Reserve(ctx, s.request(fmt.Sprint(i), large, acceptShortfall))) }()
	}
	wantReason(t, <-answers, "RESOURCE_EXHAUSTED")
	s.awaitQueued("bulk_writer", 20)
	ok(t, quiet.reserve("small", lines{"CUP": 1}, acceptShortfall))
	quietLarge := later(func() error { return quiet.reserve("large", manyLines(2100), acceptShortfall) })
	s.awaitQueued("bulk_writer", 21)

	leave()
	eventually(t, "the flood has left", func() bool {
		return metric(t, s.node.metricsURL, `tallyport_call_duration_seconds_count{code="Canceled",method="/tallyport.inventory.v1.InventoryService/Reserve"}`) == "20"
	})
	release()
	ok(t, first())
	ok(t, quietLarge())
}
