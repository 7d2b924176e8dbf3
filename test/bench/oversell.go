package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	scarceSKUs, scarceUnits = 50, 20
	lowStock                = 5
	defaultArm              = "tallyport"
	saleLength, plainPeriod = 12 * time.Minute, 5 * time.Minute
)

// buyer wants one unit of a SKU from one marketplace, and goes nowhere else.
type buyer struct {
	at  time.Duration
	sku int
	// taste picks the marketplace, from an arm's demand.
	taste int
}

// demand has, for each taste, an index of simulator.Kinds. Amazon is the first.
type demand []int

const tastes = 20

func demandOf(twentieths ...int) (d demand) {
	for market, n := range twentieths {
		d = append(d, slices.Repeat([]int{market}, n)...)
	}
	return d
}

// buyers come at random, for each SKU at a rate that would sell it out in 2 to 10 minutes.
func buyers() (all []buyer) {
	random := rand.New(rand.NewPCG(1, 0))
	for sku := range scarceSKUs {
		gap := float64(2*time.Minute+time.Duration(sku)*8*time.Minute/scarceSKUs) / scarceUnits
		for at := time.Duration(random.ExpFloat64() * gap); at < saleLength; at += time.Duration(random.ExpFloat64() * gap) {
			// Even demand goes by the quarter alone.
			quarter := random.IntN(4)
			all = append(all, buyer{at, sku, quarter*tastes/4 + len(all)%(tastes/4)})
		}
	}
	return slices.SortedFunc(slices.Values(all), func(a, b buyer) int { return cmp.Compare(a.at, b.at) })
}

// arm is one way of keeping four marketplaces in step, with stock of its own.
type arm struct {
	name, title string
	demand      demand
	// plain is the five-minute sync. Otherwise it is Tallyport, on default settings but for these two.
	plain, rule, showsAll bool
	markets
	left map[string]int64
}

func arms() []*arm {
	even, mostlyAmazon, noAmazon := demandOf(5, 5, 5, 5), demandOf(12, 6, 2, 0), demandOf(0, 2, 6, 12)
	return []*arm{
		{name: "plain", title: "Five-minute sync", demand: even, plain: true},
		{name: "plain_rule", title: "  with the rule", demand: even, plain: true, rule: true},
		{name: "plain_uneven", title: "  mostly Amazon", demand: mostlyAmazon, plain: true},
		{name: "plain_no_amazon", title: "  none on Amazon", demand: noAmazon, plain: true},
		{name: "show_all", title: "Showing all units", demand: even, showsAll: true},
		{name: "tallyport_rule", title: "  with the rule", demand: even, showsAll: true, rule: true},
		{name: defaultArm, title: "Tallyport", demand: even},
		{name: "tallyport_uneven", title: "  mostly Amazon", demand: mostlyAmazon},
		{name: "tallyport_no_amazon", title: "  none on Amazon", demand: noAmazon},
	}
}

func (s *arm) sku(n int) string { return s.name + skuName(n) }

// syncPlainly is the baseline, and a kind one: it sees every order at once, and has no rate limit.
func (s *arm) syncPlainly() {
	for sku, left := range s.left {
		for _, m := range s.markets {
			if m.Show(sku, simulator.Location, max(0, left)); s.rule && left <= lowStock && m.Kind != simulator.Amazon {
				m.Show(sku, simulator.Location, 0)
			}
		}
	}
}

// oversell has the same buyers come to each arm, in real time.
func (b *bench) oversell(ctx context.Context) (err error) {
	fmt.Printf("\nFour simulated marketplaces sell %d SKUs of %d units for %s, under their rate limits\n", scarceSKUs, scarceUnits, saleLength)
	arms := arms()
	stock := map[string]int64{}
	for _, s := range arms {
		s.left = map[string]int64{}
		for n := range scarceSKUs {
			s.left[s.sku(n)] = scarceUnits
		}
		maps.Copy(stock, s.left)
	}
	c, err := b.enter(ctx, tallyport, workload{stock: stock})
	if err != nil {
		return err
	}
	defer c.stop()
	for _, s := range arms {
		stop, err := s.open(ctx, c)
		defer stop()
		if err != nil {
			return err
		}
	}
	start, nextSync := time.Now(), plainPeriod
	for _, buyer := range buyers() {
		if time.Sleep(time.Until(start.Add(buyer.at))); ctx.Err() != nil {
			return ctx.Err()
		}
		for _, s := range arms {
			s.serve(buyer, buyer.at >= nextSync)
		}
		if buyer.at >= nextSync {
			nextSync += plainPeriod
		}
	}
	for _, s := range arms {
		var oversold, unsold int64
		for _, left := range s.left {
			oversold, unsold = oversold+max(0, -left), unsold+max(0, left)
		}
		b.report.figure(s.name+"_oversold", s.title+", oversold", float64(oversold))
		b.report.figure(s.name+"_unsold", s.title+", unsold", float64(unsold))
		if s.name == defaultArm {
			b.report.Channels = &channelFigures{Oversold: oversold, Unsold: unsold}
		}
		err = errors.Join(err, s.breaches())
	}
	return err
}

func (s *arm) open(ctx context.Context, c *contender) (stop func(), err error) {
	if s.plain {
		c = nil
	}
	s.markets, stop, err = openMarkets(ctx, c, s.name, simulator.Limited, s.left, func(settings *channelsyncv1.Connection) {
		settings.ShowAllUnits = s.showsAll
		if s.rule {
			settings.LowStock = &channelsyncv1.LowStockRule{Threshold: lowStock, ChannelId: s.name + string(simulator.Amazon)}
		}
	})
	return stop, err
}

func (s *arm) serve(b buyer, syncIsDue bool) {
	if s.plain && syncIsDue {
		s.syncPlainly()
	}
	if s.markets[s.demand[b.taste]].Sell(simulator.Order{Lines: []simulator.Line{{SKU: s.sku(b.sku), Quantity: 1}}, Paid: true}) != "" {
		s.left[s.sku(b.sku)]--
	}
}
