package reports

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
)

// finePlaces is how many places below the minor unit a price can have.
const finePlaces = 6

// Replenishment reports how many to send or buy.
type Replenishment struct {
	WindowDays      *int32 `placeholder:"DAYS" help:"Take the rate of sale over this many days in stock (28)."`
	SafetyDays      *int32 `placeholder:"DAYS" help:"How many days' sales should be left when a delivery comes (7)."`
	CoverDays       *int32 `placeholder:"DAYS" help:"How many days' sales a delivery should bring (30)."`
	ReviewDays      *int32 `placeholder:"DAYS" help:"How soon you will look again. What must be ordered before then gets a quantity now (7)."`
	DefaultLeadDays *int32 `placeholder:"DAYS" help:"The lead time of a source of which nothing is known (30)."`
	Due             bool   `help:"Only the rows with a quantity."`
	Rows            `embed:""`
	Options         `embed:""`
}

type advice = *reportingv1.ReplenishmentRow

var (
	actionNames = enum.Map[string, reportingv1.ReplenishmentAction]()
	basisNames  = enum.Map[string, reportingv1.LeadTimeBasis]()
)

func (r *Replenishment) Run(ctx context.Context) error {
	options := r.Options
	if options.Timezone != "" {
		fmt.Fprintln(os.Stderr, "--timezone is not used: this report's days follow the service's --reporting-timezone.")
		options.Timezone = ""
	}
	return run(ctx, options, r.define)
}

func (r *Replenishment) define(basis) (report[advice], error) {
	request := &reportingv1.ReportReplenishmentRequest{
		WarehouseId: r.Warehouse, Sku: r.SKU, AllowStale: r.AllowStale, DueOnly: r.Due,
		WindowDays: r.WindowDays, SafetyDays: r.SafetyDays, CoverDays: r.CoverDays, ReviewDays: r.ReviewDays, DefaultLeadDays: r.DefaultLeadDays,
	}
	return report[advice]{
		title: "Replenishment",
		call: func(ctx context.Context, to service) (grpc.ClientStream, error) {
			return to.ReportReplenishment(ctx, request)
		},
		message: advice(nil), decode: unmarshal[reportingv1.ReplenishmentRow],
		screen: adviceOnScreen(), file: adviceInFile(), importsBack: true,
	}, nil
}

func adviceOnScreen() view[advice] {
	return oneLine(
		text("warehouse", advice.GetWarehouseId), text("sku", advice.GetSku), text("action", actionOf), number("quantity", advice.GetQuantity),
		text("from", func(row advice) string { return cmp.Or(row.GetOriginWarehouseId(), row.GetSupplier()) }), date("by", advice.GetOrderBy),
		plain("a day", dailyRate), number("available", advice.GetAvailable), number("incoming", advice.GetIncoming),
		plain("cover", daysOfCover), date("runs out", advice.GetRunsOut), text("working", advice.GetWorking),
	)
}

// adviceInFile has no column that an import would take for a plain quantity, should the file lose its action.
func adviceInFile() view[advice] {
	return oneLine(slices.Concat(keyColumns[advice](), []column[advice]{
		text("action", actionOf), number("advised quantity", advice.GetQuantity), date("order by", advice.GetOrderBy), flag("late", advice.GetLate),
		text("origin", advice.GetOriginWarehouseId), text("supplier", advice.GetSupplier), date("eta", advice.GetArrivalDate),
		plain("unit cost", lastPrice), text("currency", func(row advice) string { return row.GetLastPrice().GetUnitCost().GetCurrency() }),

		number("sold", advice.GetSold), number("days in stock", advice.GetDaysInStock),
		date("sales from", advice.GetSalesFrom), date("sales until", advice.GetSalesUntil), plain("daily rate", dailyRate), flag("few days", advice.GetFewDays),
		plain("onward rate", func(row advice) table.Cell { return rate(row.GetOnwardRate()) }),

		number("available", advice.GetAvailable), number("allotted", advice.GetAllotted), number("owed", advice.GetOwed),
		number("incoming", advice.GetIncoming), text("deliveries", deliveriesOf),
		plain("days of cover", daysOfCover), date("runs out", advice.GetRunsOut), date("gap until", advice.GetGapUntil),

		number("lead time days", advice.GetLeadTimeDays),
		text("lead time basis", func(row advice) string { return basisNames.Name(row.GetLeadTimeBasis()) }),
		number("lead time samples", advice.GetLeadTimeSamples),

		number("horizon days", advice.GetHorizonDays), number("own need", advice.GetOwnNeed), number("onward need", advice.GetOnwardNeed),
		number("sending", advice.GetSending), number("position", advice.GetPosition), number("wanted", advice.GetWanted), text("working", advice.GetWorking),
	})...)
}

// number is a column that makes no sense added up.
func number[N int32 | int64](name string, of func(advice) N) column[advice] {
	return plain(name, func(row advice) table.Cell { return table.Number(int64(of(row))) })
}

func date(name string, of func(advice) string) column[advice] {
	return plain(name, func(row advice) table.Cell { return table.Day(of(row)) })
}

func actionOf(row advice) string { return actionNames.Name(row.GetAction()) }

func rate(daily float64) table.Cell {
	return table.ParseDecimal(strconv.FormatFloat(daily, 'f', 2, 64))
}

func dailyRate(row advice) table.Cell {
	if row.DailyRate == nil {
		return table.Cell{}
	}
	return rate(row.GetDailyRate())
}

func daysOfCover(row advice) table.Cell {
	if row.DaysOfCover == nil {
		return table.Cell{}
	}
	return table.Number(int64(row.GetDaysOfCover()))
}

// lastPrice is that of one unit, with no more places than it needs beyond its currency's.
func lastPrice(row advice) table.Cell {
	price := money.PriceOf(row.GetLastPrice())
	if price.Currency == "" {
		return table.Cell{}
	}
	digits := money.Digits(price.Currency)
	each := price.Unit()
	places, isExact := each.FloatPrec()
	if !isExact {
		places = digits + finePlaces
	}
	places = min(max(places, digits), digits+finePlaces)
	if places == 3 { // an import could take 1.234 for thousands
		places++
	}
	return table.ParseDecimal(each.FloatString(places))
}

func deliveriesOf(row advice) string {
	var all []string
	for _, d := range row.GetDeliveries() {
		var remark string
		switch {
		case d.GetOverdue():
			remark = " (overdue)"
		case d.GetDraft():
			remark = " (draft)"
		case d.GetEstimated():
			remark = " (estimated)"
		}
		all = append(all, fmt.Sprintf("%d on %s by %s%s", d.GetQuantity(), d.GetEta(), cmp.Or(d.GetTransferId(), d.GetPurchaseOrderId()), remark))
	}
	return strings.Join(all, "; ")
}
