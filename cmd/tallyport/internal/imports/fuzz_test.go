package imports

import (
	"bufio"
	"io"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

// fuzzFile starts from an example in the docs and some other texts.
func fuzzFile(f *testing.F, example string, seeds []string, check func(t *testing.T, path string, r *report)) {
	text, err := os.ReadFile(filepath.Join("../../../../docs/examples", example))
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range append(seeds, string(text)) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		check(t, path, &report{out: bufio.NewWriter(io.Discard)})
	})
}

func inRange(quantity, least int64) bool { return quantity >= least && quantity <= sku.MaxQuantity }

func FuzzAnOrderFileReadTwiceIsCountedOnce(f *testing.F) {
	seeds := []string{"order,listing,quantity,time\n1,a,2,2026-06-01\n2,b,0,\n1,a,1,\n,c,1,\n", "订单号,商品编码,数量,订单状态\n1,a,2,已发货\n1,b,1,已取消\n"}
	fuzzFile(f, "orders.csv", seeds, func(t *testing.T, path string, r *report) {
		run, err := (&Orders{Times: Times{Timezone: "UTC"}}).newRun(r)
		if err != nil {
			t.Fatal(err)
		}
		if run.readFile(path) != nil {
			return
		}
		once := map[string]sale.Units{}
		for _, o := range run.orders {
			once[o.id] = maps.Clone(o.ordered)
			for item, quantity := range o.ordered {
				if o.fault == "" && (quantity < max(1, o.shipped[item]) || (item.SKU == "") == (item.Listing == "")) {
					t.Fatalf("order %q has %d of %+v, and %d shipped", o.id, quantity, item, o.shipped[item])
				}
			}
		}
		if err := run.readFile(path); err != nil || len(run.orders) != len(once) {
			t.Fatalf("%d orders became %d: %v", len(once), len(run.orders), err)
		}
		for _, o := range run.orders {
			if !maps.Equal(o.ordered, once[o.id]) {
				t.Fatalf("order %q went from %v to %v", o.id, once[o.id], o.ordered)
			}
		}
	})
}

func FuzzAStockFileGivesOneCountForEachRow(f *testing.F) {
	seeds := []string{"warehouse,sku,quantity\neast,a,600000000\neast,A,600000000\neast,b,-1\nwest,b,0\n"}
	fuzzFile(f, "stock.csv", seeds, func(t *testing.T, path string, r *report) {
		for _, add := range []bool{false, true} {
			run := &stockRun{Stock: &Stock{AddDuplicates: add}, report: r, warehouses: map[string]bool{"east": true, "west": true}}
			if run.eachRow(path, stockLayouts, r, run.read) != nil {
				return
			}
			run.merge()
			seen := map[rowKey]bool{}
			for _, c := range run.counts {
				if master, err := sku.ParseMaster(string(c.master)); err != nil || master != c.master || c.quantity < 0 && !c.leftToSell || c.quantity > sku.MaxQuantity || !run.warehouses[c.warehouse] || seen[c.rowKey] {
					t.Fatalf("it counts %+v", c)
				}
				seen[c.rowKey] = true
			}
		}
	})
}

func FuzzAListingKeepsEachPartOfItsRows(f *testing.F) {
	const promoted = "listing,sku,quantity,part,promotion_start,promotion_end\nkit,a,1,1,,\nkit,b,2,2,,\n"
	seeds := []string{promoted + "kit,a,3,,2026-06-01,2026-06-02\n", promoted + "kit,c,3,,1970-01-01,2026-06-02\n"}
	fuzzFile(f, "listings.csv", seeds, func(t *testing.T, path string, r *report) {
		run := &listingsRun{Listings: &Listings{Channel: "shop"}, report: r, byCode: map[sku.Listing]*listing{}, clock: table.Clock{Zone: time.UTC}}
		if run.eachRow(path, listingLayouts, r, run.read) != nil {
			return
		}
		for _, l := range run.listings {
			if l.bad {
				continue
			}
			message, usual, promoted := l.message("shop"), 0, 0
			for _, p := range l.parts {
				if p.code != "" && p.until == 0 {
					usual++
				} else if p.code != "" {
					promoted++
				}
			}
			for _, promotion := range message.GetPromotions() {
				promoted -= len(promotion.GetComponents())
			}
			if len(message.GetComponents()) != usual || promoted != 0 {
				t.Fatalf("the parts %+v became %v", l.parts, message)
			}
		}
	})
}

func FuzzAPackingListGivesLinesThatTransferTakes(f *testing.F) {
	fuzzFile(f, "packing-list.csv", []string{"sku,quantity,carton,value,currency\na,1,c1,1.5,jpy\nb,2,,0.25,usd\n"}, func(t *testing.T, path string, r *report) {
		lines, _ := Packing{Currency: "USD"}.readLines(path, Options{}, r) // a refused file has none
		for _, line := range lines {
			if err := apierr.Validate(line); err != nil || !inRange(line.GetQuantity(), 1) || (line.GetCartonId() == "") != (lines[0].GetCartonId() == "") {
				t.Fatalf("it has the line %v: %v", line, err)
			}
		}
	})
}
