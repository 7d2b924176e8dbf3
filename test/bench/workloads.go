package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/test/internal/retail"
	"github.com/tallyport/tallyport/test/internal/rig"
)

const plenty = 1_000_000_000

// workload is some stock and a list of orders, which callers go through again and again under
// new order ids.
type workload struct {
	name, title string
	stock       map[string]int64
	orders      []order
	// alone runs inventory without the services that follow its feed.
	alone bool
	// batch, if set, is how many orders Tallyport gets in each call.
	batch int
	// alsoJoined adds a row for a client that joins its calls.
	alsoJoined bool
	// lots is how many lots each SKU's stock is in.
	lots int64
	// binary, if set, is the build of Tallyport to run in place of this tree's.
	binary string
	// unavailable says why the workload cannot run here.
	unavailable error
}

type order struct {
	// lines are in master SKUs, sorted.
	lines []*inventoryv1.OrderLine
	// listing, if set, is how Tallyport is asked. The baselines have no mapping and get the lines.
	listing string
	units   int64
	soldOut bool
}

func workloads() []workload {
	return []workload{
		spread("hot", "One hot SKU", 1, 0).withJoined(),
		spread("spread", "10,000 SKUs", 10_000, 0),
		kits(),
		spread("sold_out", "90% sold out", 100, 90).withJoined(),
		realOrders(),
	}
}

func newOrder(units map[string]int64) order {
	var o order
	for _, sku := range slices.Sorted(maps.Keys(units)) {
		o.lines = append(o.lines, &inventoryv1.OrderLine{Item: &inventoryv1.OrderLine_Sku{Sku: sku}, Quantity: units[sku]})
		o.units += units[sku]
	}
	return o
}

func skuName(n int) string { return fmt.Sprintf("SKU-%05d", n) }

func (w workload) apart() workload {
	w.alone = true
	return w
}

func (w workload) withJoined() workload {
	w.alsoJoined = true
	return w
}

// spread has one-unit orders over some SKUs, of which the first few have no stock.
func spread(name, title string, skus, soldOut int) workload {
	w := workload{name: name, title: title, stock: map[string]int64{}}
	for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(skus) {
		o := newOrder(map[string]int64{skuName(n): 1})
		w.stock[skuName(n)], o.soldOut = plenty, n < soldOut
		if o.soldOut {
			w.stock[skuName(n)] = 0
		}
		w.orders = append(w.orders, o)
	}
	return w
}

// longOrders has one order, of one unit of each of its SKUs.
func longOrders(name string, lines int) workload {
	w, units := spread(name, "", lines, 0), map[string]int64{}
	for sku := range w.stock {
		units[sku] = 1
	}
	w.orders = []order{newOrder(units)}
	return w
}

// kits has 1,000 kits, each of three parts out of 1,000.
func kits() workload {
	w := spread("kits", "Three-line kits", 1000, 0)
	random := rand.New(rand.NewPCG(2, 2))
	for i := range w.orders {
		parts := random.Perm(len(w.orders))
		w.orders[i] = newOrder(map[string]int64{skuName(parts[0]): 2, skuName(parts[1]): 1, skuName(parts[2]): 1})
		w.orders[i].listing = fmt.Sprintf("kit-%d", i)
	}
	return w
}

func realOrders() workload {
	w := workload{name: "real", title: "Real orders", stock: map[string]int64{}}
	var files []string
	var orders []retail.Order
	if files, w.unavailable = rig.PublicData(retail.Pattern); w.unavailable == nil {
		orders, _, w.unavailable = retail.Read(files)
	}
	for _, o := range orders {
		w.orders = append(w.orders, newOrder(o.Units))
		for sku := range o.Units {
			w.stock[sku] = plenty
		}
	}
	return w
}
