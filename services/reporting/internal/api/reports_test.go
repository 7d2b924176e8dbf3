package api

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
)

func TestACallAndItsViewGiveTheSameFigures(t *testing.T) {
	t.Parallel()
	c := openCopy(t, postgrestest.NewDatabase(t))
	c.run("stock divides one average among the states", stockDividesOneAverage)
	c.run("stock never values unknown costs at 0", stockShowsUncosted)
	c.run("movements lead from opening to closing", movementsLeadToClosing)
	c.run("the ledger goes by the time of booking", ledgerGoesByBooking)
	c.run("sales follow the days of the zone", salesFollowTheZone)
	c.run("a month starts at its first midnight", monthStartsAtFirstMidnight)
	c.run("only arrivals make stock young", onlyArrivalsAreYoung)
	c.run("lots go by their expiry", lotsGoByExpiry)
	c.run("landed cost has each share", landedCostHasEachShare)
	c.run("the reports agree on any postings", reportsAgree)
	c.run("a long report has one heading", longReportHasOneHeading)
	c.run("a bad request is refused", badRequestsAreRefused)
}

func (c writtenCopy) wantStock(sku, asOf string, want ...string) {
	c.Helper()
	called := lines(c, c.server.ReportStock, &reportingv1.ReportStockRequest{Sku: strings.ToLower(sku), AsOf: stampOf(asOf), AllowStale: true},
		func(r *reportingv1.StockRow) []any {
			return []any{r.WarehouseId, r.Sku, r.Name, "USD", r.Physical, r.Uncosted, r.Value, r.Blocked, r.Damaged, r.InTransit, r.Total}
		})
	c.wantBoth(called, fmt.Sprintf("SELECT * FROM reports.stock_at('%s') WHERE sku = '%s' ORDER BY 1", instant(asOf), sku), want...)
}

func stockDividesOneAverage(c writtenCopy) {
	c.exec("INSERT INTO products (sku, name) VALUES ('MUG', '马克杯')")
	c.post("MUG",
		"2025-01-10 east physical bought 3/0/1000",
		"2025-01-11 east physical regraded -2/0/0", "2025-01-11 east blocked regraded 1/0/0", "2025-01-11 east damaged regraded 1/0/0",
		"2025-01-11 west in_transit transferred 4/0/2000", "2025-01-11 west in_transit charged 0/0/150",
		"2025-01-10 gone physical bought 1/0/500", "2025-01-11 gone physical sold -1/0/-500 other",
	)

	c.wantStock("MUG", "2025-01-10",
		"east MUG 马克杯 USD 3 0 10.00 0 0 0.00 0 0 0.00 0 0 0.00 3 0 10.00",
		"gone MUG 马克杯 USD 1 0 5.00 0 0 0.00 0 0 0.00 0 0 0.00 1 0 5.00")
	c.wantStock("MUG", "2025-01-11",
		"east MUG 马克杯 USD 1 0 3.33 1 0 3.33 1 0 3.34 0 0 0.00 3 0 10.00",
		"west MUG 马克杯 USD 0 0 0.00 0 0 0.00 0 0 0.00 4 0 21.50 4 0 21.50")
}

func stockShowsUncosted(c writtenCopy) {
	c.post("CUP",
		"2025-01-10 none physical adjusted 5/5/0",
		"2025-01-10 some physical adjusted 6/6/0", "2025-01-10 some physical bought 2/0/900",
		"2025-01-10 split physical adjusted 1/1/0", "2025-01-10 split damaged bought 1/0/900",
		"2025-01-10 zero physical bought 5/0/0",
	)

	c.wantStock("CUP", "2025-01-10",
		"none CUP ? USD 5 5 ? 0 0 0.00 0 0 0.00 0 0 0.00 5 5 ?",
		"some CUP ? USD 8 6 9.00 0 0 0.00 0 0 0.00 0 0 0.00 8 6 9.00",
		"split CUP ? USD 1 0 9.00 0 0 0.00 1 1 ? 0 0 0.00 2 1 9.00",
		"zero CUP ? USD 5 0 0.00 0 0 0.00 0 0 0.00 0 0 0.00 5 0 0.00")
}

func movementsLeadToClosing(c writtenCopy) {
	c.enter("POT", "2025-01-10 east adjusted 10 outside free")
	c.post("POT",
		"2025-03-01T07:59 east physical adjusted 10/0/1000",
		"2025-03-01T08:00 east physical bought 20/0/3000", "2025-03-01T08:00 east physical charged 0/0/200",
		"2025-03-02 east in_transit transferred 5/0/700", "2025-03-03 east in_transit lost -1/0/-140",
		"2025-03-03 east in_transit put_away -4/0/-560", "2025-03-03 east physical put_away 4/0/560",
		"2025-03-04 east physical assembled -2/0/-280", "2025-03-05 east physical sold -6/0/-840 other",
		"2025-03-06 east physical returned 1/0/140 other", "2025-04-01T06:59 east physical adjusted 3/3/0",
		"2025-02-20>2025-03-01T08:01 east physical sold 0/0/-30 other",
		"2025-04-01T07:00 east physical sold -1/-1/0 other",
	)
	march := "east POT ? USD 10 0 10.00 20 0 30.00 2.00 5 0 7.00 -2 0 -2.80 -6 0 -8.70 1 0 1.40 3 3 ? -1 0 -1.40 30 3 37.50 0 0 -0.30"

	request := &reportingv1.ReportMovementsRequest{Sku: "POT", UntilTime: stampOf("2025-04-01T07:00"), AllowStale: true}
	called := lines(c, c.server.ReportMovements, request, func(r *reportingv1.MovementsRow) []any {
		return []any{r.WarehouseId, r.Sku, r.Name, "USD", r.Opening, r.Bought, r.Charges.Value, r.Transferred, r.Assembled,
			r.Sold, r.Returned, r.Adjusted, r.Lost, r.Closing, r.FromClosedMonths}
	})

	c.wantBoth(called, "SELECT * FROM reports.movements_between(reports.start_of('2025-03-01'), reports.start_of('2025-04-01')) WHERE sku = 'POT'", march)
	c.want("by month", c.view("SELECT * FROM reports.movements WHERE sku = 'POT' AND month = '2025-03-01'"), "2025-03-01 "+march)
	c.want("each month", c.view("SELECT month, opening, closing FROM reports.movements WHERE sku = 'POT' AND month < '2025-06-01' ORDER BY 1"),
		"2025-02-01 0 10", "2025-03-01 10 30", "2025-04-01 30 29", "2025-05-01 29 29")
}

func ledgerGoesByBooking(c writtenCopy) {
	c.enter("LID",
		"2025-03-05 east reserved 1 free reserved", "2025-02-20>2025-03-01T08:01 east shipped 2 reserved shipped A1",
		"2025-03-01T07:59 east adjusted 3 outside free", "2025-03-05 west adjusted 4 outside free", "2025-03-06 east adjusted 5 outside free",
	)

	request := &reportingv1.ReportLedgerRequest{WarehouseId: "east", Sku: "LID", UntilTime: stampOf("2025-03-06"), AllowStale: true}
	called := lines(c, c.server.ReportLedger, request, func(e *inventoryv1.LedgerEntry) []any {
		return []any{e.Quantity, causes.Name(e.Cause), buckets.Name(e.From.Bucket), buckets.Name(e.To.Bucket), e.Lot}
	})

	c.wantBoth(called, `SELECT quantity, cause, from_bucket, to_bucket, lot FROM reports.ledger
		WHERE sku = 'LID' AND to_warehouse_id = 'east' AND day BETWEEN '2025-03-01' AND '2025-03-05' ORDER BY booked_at`,
		"2 shipped reserved shipped A1", "1 reserved free reserved ?")
}

func salesFollowTheZone(c writtenCopy) {
	// 9 March has 23 hours in Los Angeles.
	c.post("TEA",
		"2025-03-09T07:59 east physical sold -1/0/-100 shop",
		"2025-03-09T08:00 east physical sold -2/0/-200 shop", "2025-03-10T06:59 west physical sold -3/0/-360 shop",
		"2025-03-09 east damaged returned 1/0/100 shop", "2025-03-10T07:00 east physical sold -4/-4/0 amazon",
		"2025-02-20>2025-03-01T08:01 east physical sold 0/0/-30 shop",
		"2025-03-12T18:00 east physical sold -1/0/-100 shop", "2025-03-12T19:00 east physical sold 1/0/100 shop",
	)
	sales := func(request *reportingv1.ReportSalesRequest) []string {
		request.Sku, request.FromTime, request.AllowStale = "TEA", stampOf("2025-01-01"), true
		return lines(c, c.server.ReportSales, request, func(r *reportingv1.SalesRow) []any {
			return []any{r.Day, r.ChannelId, r.Sku, r.Name, "USD", r.Sold, r.Returned, r.Adjustment}
		})
	}

	c.wantBoth(sales(&reportingv1.ReportSalesRequest{}), "SELECT * FROM reports.sales WHERE sku = 'TEA' ORDER BY 1",
		"2025-03-01 shop TEA ? USD 0 0 0.30 0 0 0.00 true",
		"2025-03-08 shop TEA ? USD 1 0 1.00 0 0 0.00 false",
		"2025-03-09 shop TEA ? USD 5 0 5.60 1 0 1.00 false",
		"2025-03-10 amazon TEA ? USD 4 4 ? 0 0 0.00 false")
	c.want("one warehouse in another zone", sales(&reportingv1.ReportSalesRequest{WarehouseId: "west", TimeZone: "Asia/Shanghai"}),
		"2025-03-10 shop TEA ? USD 3 0 3.60 0 0 0.00 false")
	c.want("one channel", sales(&reportingv1.ReportSalesRequest{ChannelId: "amazon"}), "2025-03-10 amazon TEA ? USD 4 4 ? 0 0 0.00 false")
}

func monthStartsAtFirstMidnight(c writtenCopy) {
	c.want("where midnight comes twice, never, and an hour early", c.view(`
		SELECT day_start(day::date, zone) AT TIME ZONE 'UTC'
		FROM (VALUES ('2020-11-01', 'America/Havana'), ('2023-10-01', 'America/Asuncion'), ('2025-03-30', 'America/Nuuk')) AS days (day, zone)`),
		"2020-11-01T04:00:00", "2023-10-01T04:00:00", "2025-03-30T01:00:00")
}

func (c writtenCopy) wantAgeing(sku, asOf string, want ...string) {
	c.Helper()
	called := lines(c, c.server.ReportAgeing, &reportingv1.ReportAgeingRequest{Sku: sku, AsOf: stampOf(asOf), AllowStale: true},
		func(r *reportingv1.AgeingRow) []any {
			return []any{r.WarehouseId, ageingViews.Name(r.View), r.Band, r.Lot, r.ExpiryDate, r.DaysToExpiry, r.Stock}
		})
	c.wantBoth(called, fmt.Sprintf(`SELECT warehouse_id, view, band, lot, expiry_date, days_to_expiry, units, uncosted, value
		FROM reports.ageing_at('%s') WHERE sku = '%s' ORDER BY 1, 2, 5, 4, substring(band FROM '\d+')::integer DESC`, instant(asOf), sku), want...)
}

func onlyArrivalsAreYoung(c writtenCopy) {
	c.enter("JUG",
		"2025-05-20 east adjusted 10 outside free", "2025-06-25 east counted 2 outside free",
		"2025-06-27T17:00 east adjusted 900 outside free", "2025-06-27T18:00 east adjusted 900 free outside", // a slip, put right
	)
	c.post("JUG",
		"2024-01-10 east physical adjusted 20/20/0", // the opening count
		"2025-03-01 east physical bought 30/0/3000",
		"2025-05-20 east physical adjusted 10/0/1000",
		"2025-05-01 east in_transit transferred 12/0/1200", "2025-05-31 east in_transit put_away -7/0/-700", "2025-05-31 east physical put_away 7/0/700",
		"2025-06-10 east physical sold -15/-15/0 other", "2025-06-20 east physical returned 1/1/0 other",
		"2025-06-25 east physical adjusted 2/0/200",
		"2025-06-26 east physical regraded -3/0/0", "2025-06-26 east damaged regraded 3/0/0",
		"2025-07-05 east physical sold -45/-6/-3900 other",
		// A transfer that was called off puts back the same old units.
		"2025-01-10 west physical bought 5/0/500", "2025-06-01 west physical transferred -5/0/-500", "2025-06-20 west physical transferred 5/0/500",
	)

	c.wantAgeing("JUG", "2025-06-30",
		"east age over 365 ? ? ? 8 6 2.00", "east age 91-180 ? ? ? 30 0 30.00", "east age 31-60 ? ? ? 10 0 10.00", "east age 0-30 ? ? ? 7 0 7.00",
		"west age 91-180 ? ? ? 5 0 5.00")
	c.wantAgeing("JUG", "2025-07-01T07:00",
		"east age over 365 ? ? ? 8 6 2.00", "east age 91-180 ? ? ? 30 0 30.00", "east age 31-60 ? ? ? 17 0 17.00",
		"west age 91-180 ? ? ? 5 0 5.00")
	c.wantAgeing("JUG", "2025-07-25",
		"east age 61-90 ? ? ? 3 0 3.00", "east age 31-60 ? ? ? 7 0 7.00",
		"west age 181-365 ? ? ? 5 0 5.00")
}

func lotsGoByExpiry(c writtenCopy) {
	c.exec("INSERT INTO lots (sku, lot, expiry_date) VALUES ('CREAM', 'B', '2025-06-29'), ('CREAM', 'A', '2025-06-30'), ('CREAM', 'SOLD', '2025-07-01')")
	c.enter("CREAM",
		"2025-06-01 east purchased 3 on_order free A", "2025-06-01 east purchased 1 on_order free B", "2025-06-01 east purchased 1 on_order damaged C",
		"2025-06-01 east purchased 2 on_order free SOLD", "2025-06-02 east reserved 4 free reserved",
		"2025-06-03 east shipped 2 reserved shipped SOLD", "2025-06-03 east shipped 2 reserved shipped A",
		"2025-06-30T07:00 east lot_expired 1 free blocked B", "2025-07-02 east regraded 1 blocked outside B",
	)
	c.post("CREAM", "2025-06-01 east physical bought 7/0/2333", "2025-06-03 east physical sold -4/0/-1333 other")

	c.wantAgeing("CREAM", "2025-06-30",
		"east age 0-30 ? ? ? 3 0 10.00",
		"east expiry expired B 2025-06-29 -1 1 0 3.33", "east expiry 0-30 A 2025-06-30 0 1 0 3.34", "east expiry no date C ? ? 1 0 3.33")
}

func landedCostHasEachShare(c writtenCopy) {
	c.exec(`
		INSERT INTO lines (document_kind, document_id, sku, units, uncosted, value, share_units, share_uncosted, share_value, share_partial) VALUES
			('transfer', 'T1', 'A', 80, 0, 40000, 80, 0, 16000, 0), ('transfer', 'T1', 'B', 3, 3, 0, 3, 0, 450, 0),
			('purchase', 'T1', 'A', 3, 0, 10, 0, 0, 0, 0), ('assembly', 'T1', 'A', 1, 0, 100, 1, 0, 100, 0);
		INSERT INTO charges (document_kind, document_id, id, kind, value, spread, measures, create_time) VALUES
			('transfer', 'T1', 'sea', 'freight', 12450, 'cost', '{}', '2025-01-01'), ('transfer', 'T1', 'customs', 'duty', 4000, 'weight', '{}', '2025-01-02'),
			('transfer', 'T2', 'cover', 'insurance', 900, 'cost', '{}', '2025-01-03');
		INSERT INTO allocations (document_kind, document_id, sku, charge_id, value, spread) VALUES
			('transfer', 'T1', 'A', 'sea', 12000, 'quantity'), ('transfer', 'T1', 'B', 'sea', 450, 'quantity'),
			('transfer', 'T1', 'A', 'customs', 4000, 'weight'), ('transfer', 'T2', '', 'cover', 900, 'cost')`)
	line := func(r *reportingv1.LandedCostRow) []any {
		return []any{r.TransferId + r.PurchaseOrderId, r.Sku, r.Goods, r.Landed.Value, r.LandedUnitCost}
	}
	shares := func(r *reportingv1.LandedCostRow) (all []any) {
		for _, s := range r.Shares {
			all = append(all, r.Sku, s.ChargeId, chargeKinds.Name(s.Kind), spreads.Name(s.Spread), s.Amount)
		}
		return all
	}
	const view = "SELECT document_id, sku, units, uncosted, goods_value, landed_value, landed_unit_cost FROM reports.landed_cost "

	c.wantBoth(lines(c, c.server.ReportLandedCost, &reportingv1.ReportLandedCostRequest{AllowStale: true}, line), view+"WHERE charges_value > 0 ORDER BY 1, 2",
		"T1 A 80 0 400.00 560.00 7.00", "T1 B 3 3 ? 4.50 ?", "T2 ? 0 0 0.00 9.00 ?")
	c.wantBoth(lines(c, c.server.ReportLandedCost, &reportingv1.ReportLandedCostRequest{PurchaseOrderId: "T1", AllowStale: true}, line), view+"WHERE document_kind <> 'transfer'",
		"T1 A 3 0 0.10 0.10 0.0333")
	c.want("the call's shares", lines(c, c.server.ReportLandedCost, &reportingv1.ReportLandedCostRequest{TransferId: "T1", AllowStale: true}, shares),
		"A sea freight quantity 120.00 A customs duty weight 40.00", "B sea freight quantity 4.50")
	c.want("the view's shares", c.view("SELECT document_id, sku, charge_id, kind, spread, value FROM reports.charge_shares ORDER BY 1, 2, 3"),
		"T1 A customs duty weight 40.00", "T1 A sea freight quantity 120.00", "T1 B sea freight quantity 4.50", "T2 ? cover insurance cost 9.00")
}

// reportsAgree includes what only back-dated entries bring about: negative stock, and value with no units.
func reportsAgree(c writtenCopy) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from string) string {
		words := strings.Fields(from)
		return words[random.IntN(len(words))]
	}
	for sku := range 100 {
		for range 1 + random.IntN(6) {
			units := random.IntN(7) - 2
			c.post(fmt.Sprint("ANY-", sku), fmt.Sprintf("2025-%02d-15 east %s %s %d/%d/%d any", 1+random.IntN(12),
				pick("physical physical blocked damaged in_transit"), pick("bought bought sold returned adjusted lost assembled transferred"),
				units, units*random.IntN(2), units*random.IntN(1000)+random.IntN(2)))
		}
	}
	const sums = `SELECT sku, sum(%s), sum(%s) FROM %s WHERE sku LIKE 'ANY-%%' GROUP BY 1 HAVING (sum(%[1]s), sum(%[2]s)) <> (0, 0) ORDER BY 1`
	sum := func(units, values, from string) []string {
		return c.view(fmt.Sprintf(sums, strings.ReplaceAll(units, " ", " + "), "coalesce("+strings.ReplaceAll(values, " ", ", 0.00) + coalesce(")+", 0.00)", from))
	}
	const movements = "reports.movements_between('2025-07-01', '2026-01-01')"

	onHand := sum("units", "value", "(SELECT * FROM reports.postings WHERE state <> 'in_transit') AS p")
	all := sum("units", "value", "reports.postings")

	if len(onHand) < 50 {
		c.Fatalf("only %d SKUs have stock", len(onHand))
	}
	c.want("stock", sum("physical blocked damaged", "value blocked_value damaged_value", "reports.stock"), onHand...)
	c.want("ageing", sum("units", "value", "reports.ageing_at('2025-12-31')"), onHand...)
	c.want("the stock's total", sum("total", "total_value", "reports.stock"), all...)
	c.want("closing", sum("closing", "closing_value", movements), all...)
	c.want("movements", sum("opening bought transferred assembled sold returned adjusted lost",
		"opening_value bought_value charges_value transferred_value assembled_value sold_value returned_value adjusted_value lost_value", movements), all...)
}

func longReportHasOneHeading(c writtenCopy) {
	const rows = 256 * 12 // which ends with a portion
	c.exec(`INSERT INTO postings (occurred_at, booked_at, sku, warehouse_id, state, kind, units, uncosted, value, partial, channel_id, order_id, document_kind, document_id)
		SELECT now(), now(), 'S' || n, 'large', 'physical', 'bought', 1, 0, 1, 0, '', '', '', '' FROM generate_series(1, $1) AS n`, rows)

	responses, err := call(c, c.server.ReportStock, &reportingv1.ReportStockRequest{WarehouseId: "large", AllowStale: true})

	if err != nil || len(responses) < 2 {
		c.Fatalf("%d messages came: %v", len(responses), err)
	}
	seen := map[string]bool{}
	for i, response := range responses {
		if (response.GetHeading().GetTimeZone() == "America/Los_Angeles") != (i == 0) {
			c.Errorf("message %d has the heading %v", i, response.GetHeading())
		}
		for _, row := range response.GetRows() {
			seen[row.GetSku()] = true
		}
	}
	if len(seen) != rows {
		c.Errorf("%d of %d SKUs came", len(seen), rows)
	}
}

func badRequestsAreRefused(c writtenCopy) {
	for cause, request := range map[string]*reportingv1.ReportSalesRequest{
		"from_time: is after the period's end, which is 2025-03-01T20:00:00Z": {FromTime: stampOf("2025-03-02"), UntilTime: stampOf("2025-03-01")},
		"from_time: is after the period's end":                                {FromTime: stampOf("2999-01-01")},
		"until_time: must be a time":                                          {UntilTime: stampOf("1969-01-01")},
		"sku: ":                                                               {Sku: " "},
		`time_zone: "Asia/Shenzhen" is not`:                                   {TimeZone: "Asia/Shenzhen"},
		`time_zone: "Local" is not`:                                           {TimeZone: "Local"},
		`time_zone: "UTC+8" is not`:                                           {TimeZone: "UTC+8"}, // which PostgreSQL puts west of Greenwich
		`time_zone: "CET" is not`:                                             {TimeZone: "CET"},   // which has no summer there
	} {
		request.AllowStale = true
		responses, err := call(c, c.server.ReportSales, request)
		if len(responses) > 0 || !strings.HasPrefix(fmt.Sprint(err), cause) {
			c.Errorf("%v got %d messages and %v, want %s", request, len(responses), err, cause)
		}
	}
}
