package replenishment

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// The simulation that docs/replenishment.md reports: 1 to 23 December 2010, of which the first week is history.
const (
	retailDays  = 23
	historyDays = 7
	retailLead  = 3
)

var runsRetail = flag.Bool("retail", false, "simulate reordering on the Online Retail days")

// goodsCode leaves out postage, fees and the like.
var goodsCode = regexp.MustCompile(`^\d{5}`)

// demand is one product's units for each day.
type demand [retailDays]int64

// firstWeek is all that either side knows at the start.
func (d *demand) firstWeek() Rate {
	rate := Rate{Days: historyDays}
	for _, units := range d[:historyDays] {
		rate.Sold += units
	}
	return rate
}

// readRetail returns the goods that sold in the first week.
func readRetail(t *testing.T) (all []*demand) {
	folder := cmp.Or(os.Getenv("TALLYPORT_TEST_DATA"), "../../../../../shared/data")
	files, _ := filepath.Glob(filepath.Join(folder, "online-retail", "2010-12-*.csv")) // the pattern is good
	if len(files) == 0 {
		t.Fatal("set TALLYPORT_TEST_DATA to a folder with online-retail/*.csv")
	}
	byCode := map[string]*demand{}
	for _, file := range files {
		text, readErr := os.ReadFile(file)
		rows, csvErr := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if readErr != nil || csvErr != nil {
			t.Fatal(cmp.Or(readErr, csvErr))
		}
		for _, row := range rows[1:] {
			code := strings.ToUpper(row[1])
			units, unitsErr := strconv.ParseInt(row[3], 10, 64)
			at, timeErr := time.Parse(time.DateTime, row[4])
			if unitsErr != nil || timeErr != nil {
				t.Fatal(cmp.Or(unitsErr, timeErr))
			}
			if units > 0 && goodsCode.MatchString(code) {
				byCode[code] = cmp.Or(byCode[code], new(demand))
				byCode[code][at.Day()-1] += units
			}
		}
	}
	for _, d := range byCode {
		if d.firstWeek().Sold > 0 {
			all = append(all, d)
		}
	}
	return all
}

// A buyer is asked each morning, after that day's delivery. It is told yesterday's sales, and never the demand that was lost.
type buyer func(day int, soldYesterday, position int64) (order int64)

// hire makes one product's buyer.
type hire func(firstWeek []int64, rate Rate, stock int64) buyer

// byAdvice keeps a ledger, and orders what the planner says.
func byAdvice(policy Policy) hire {
	return func(firstWeek []int64, rate Rate, stock int64) buyer {
		const shelf = "A@uk"
		s := newSeller()
		s.Policy = policy
		s.route(shelf, "Acme", retailLead)
		s.stock(shelf, -1, rate.Sold+stock)
		for day, units := range firstWeek {
			s.sell(shelf, day, day, units)
		}
		first, arrivals := s.Today, map[int]Holding{}
		return func(day int, soldYesterday, _ int64) int64 {
			s.Today = first.Plus(day)
			s.sell(shelf, day-1, day-1, soldYesterday)
			arrival, isDue := arrivals[day]
			if isDue {
				s.move(shelf, day, arrival.Units, costing.BucketOnOrder, costing.BucketFree, ofDocument(arrival.Document))
			}
			units := s.advise()[shelf].Quantity
			if units > 0 {
				arrivals[day+retailLead] = Holding{s.buy(shelf, "Acme", units, retailLead), units}
			}
			return units
		}
	}
}

// atFixedLevel orders up to one level whenever the position is below another. They are the policy's days of some daily figure.
func atFixedLevel(policy Policy, daily func(Rate) float64) hire {
	return func(_ []int64, rate Rate, _ int64) buyer {
		level := int64(math.Ceil(daily(rate) * float64(retailLead+policy.Safety+policy.Review)))
		upTo := int64(math.Ceil(daily(rate) * float64(retailLead+policy.Safety+policy.cover())))
		return func(_ int, _, position int64) int64 {
			if position >= level {
				return 0
			}
			return upTo - position
		}
	}
}

// outcome adds up the scored days of all products.
type outcome struct{ stockOuts, wanted, lost, stockDays, orders int64 }

func simulate(all []*demand, policy Policy, hire hire) (o outcome) {
	for _, d := range all {
		stock := d.firstWeek().over(retailLead + policy.Safety)
		buy := hire(d[:historyDays], d.firstWeek(), stock)
		var (
			arrivals      [retailDays + retailLead]int64
			onOrder, sold int64
		)
		for day := historyDays; day < retailDays; day++ {
			stock, onOrder = stock+arrivals[day], onOrder-arrivals[day]
			order := buy(day, sold, stock+onOrder)
			arrivals[day+retailLead], onOrder = order, onOrder+order
			sold = min(stock, d[day])
			stock -= sold
			o.orders += min(1, order)
			o.stockOuts += min(1, d[day]-sold)
			o.wanted += d[day]
			o.lost += d[day] - sold
			o.stockDays += stock
		}
	}
	return o
}

// tuned scales a fixed level until it holds as much stock as the advice did. That much hindsight is in its favour.
func tuned(all []*demand, policy Policy, advised outcome, daily func(Rate) float64) outcome {
	const steps = 1000
	scaled := func(step int) outcome {
		return simulate(all, policy, atFixedLevel(policy, func(rate Rate) float64 { return daily(rate) * float64(step) / steps }))
	}
	return scaled(sort.Search(50*steps, func(step int) bool { return scaled(step).stockDays >= advised.stockDays }))
}

func TestOnlineRetailGivesTheFiguresInTheManual(t *testing.T) {
	if !*runsRetail {
		t.Skip("pass -retail to run the simulation, which takes some seconds")
	}
	all := readRetail(t)
	manual, err := os.ReadFile("../../../../docs/replenishment.md")
	if err != nil {
		t.Fatal(err)
	}
	short := DefaultPolicy()
	short.Safety, short.Cover, short.Review = 2, 4, 1
	for _, policy := range []Policy{DefaultPolicy(), short} {
		advised := simulate(all, policy, byAdvice(policy))
		t.Logf("%+v: %d products, %d units wanted", policy, len(all), advised.wanted)
		for _, run := range []struct {
			name string
			outcome
		}{
			{"The advice", advised},
			{"A fixed level for each product", simulate(all, policy, atFixedLevel(policy, Rate.Daily))},
			{"The same, tuned to the advice's stock", tuned(all, policy, advised, Rate.Daily)},
			{"One level for all, tuned likewise", tuned(all, policy, advised, func(Rate) float64 { return 1 })},
		} {
			line := fmt.Sprintf("| %s | %d | %.1f%% | %d | %d |",
				run.name, run.stockOuts, 100*float64(run.lost)/float64(run.wanted), run.stockDays/(retailDays-historyDays), run.orders)
			t.Log(line)
			if !bytes.Contains(manual, []byte(line)) {
				t.Error("docs/replenishment.md lacks that row")
			}
		}
	}
}
