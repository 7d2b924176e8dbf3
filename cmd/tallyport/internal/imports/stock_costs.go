package imports

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/money"
)

// Costs are the flags for a stock file's column of unit costs.
type Costs struct {
	Currency        string `placeholder:"CODE" help:"The currency of unit costs that name none. By default it is the reporting currency, unless their header suggests another, as a Chinese one does."`
	ExchangeRate    string `placeholder:"RATE" help:"What one of the costs' currency is worth in the reporting currency, such as 0.14, in place of the file's rates."`
	ReplaceCosts    bool   `help:"Correct the opening costs that are set already. Otherwise they stand."`
	CostsOnly       bool   `help:"Set the file's unit costs, and leave the counts as they are."`
	ZeroCosts       bool   `help:"A unit cost of 0 means that the goods were free. Otherwise it means that the cost is not known."`
	TransferAddress string `placeholder:"ADDR" setting:"" help:"Where the transfer service, which keeps the costs, listens, if not at --address."`
}

// costColumn is what a stock file says of costs.
type costColumn struct {
	// rates is nil, and outOfReach says why, if this run cannot set costs.
	*rates
	outOfReach error
	// isThere is also true of a column that is left unread because costs are out of reach.
	isThere bool
	prices  map[rowKey]money.Price
	// These count rows: those with a cost that cannot be used, with 0, and with no currency named.
	bad, zeros, assumed int
	// lastFault keeps a fault of the whole column from being told for each row.
	lastFault string
}

// asksForCosts is false of a command that would be the same if its file had no costs.
func (s *Stock) asksForCosts() bool {
	return s.Costs != Costs{TransferAddress: s.TransferAddress} || s.Columns[string(fieldUnitCost)] != ""
}

// costOf returns the zero Price for a row with no cost. A fault in the cost leaves the row's count good.
func (r *stockRun) costOf(counted *table.Row) money.Price {
	if !counted.Has(fieldUnitCost) {
		return money.Price{}
	}
	row := counted.WithIncidentals()
	var price money.Price
	switch {
	case row.Err() != nil, !hasValue(row, fieldUnitCost):
	case row.IsZero(fieldUnitCost) && !r.ZeroCosts:
		r.costs.zeros++
	default:
		price = r.priceOf(row)
	}
	if row.Err() != nil {
		r.badCost(row.Place(), row.Err().Error())
		return money.Price{}
	}
	return price
}

func (r *stockRun) priceOf(row *table.Row) money.Price {
	currency, reporting := r.Currency, r.costs.reporting
	if currency == "" && !row.NamesCurrency(fieldUnitCost, fieldCurrency) {
		if row.HintsAtOther(fieldUnitCost, reporting) {
			row.Fail("the costs under %q name no currency, and may not be in %s: if they are, pass --currency %[2]s; "+
				"if they are in yuan, pass --currency CNY --exchange-rate RATE, with what 1 CNY is worth in %[2]s", row.Header(fieldUnitCost), reporting)
			return money.Price{}
		}
		currency = reporting
		r.costs.assumed++
	}
	price, doubt := r.costs.priceOf(row, currency)
	switch {
	case doubt != "":
		row.Fail("%s", doubt)
	case price.Currency != reporting && price.Rate == "":
		row.Fail("its cost is in %s, and needs what 1 %[1]s is worth in %s: add a column exchange rate, or pass --exchange-rate", price.Currency, reporting)
	}
	return price
}

func (r *stockRun) badCost(at table.Place, fault string) {
	r.costs.bad++
	if fault != r.costs.lastFault && (r.asksForCosts() || r.costs.bad <= maxNamed) {
		r.note(at, "%s", fault)
	}
	r.costs.lastFault = fault
}

// keepCost gives the rows of one count their one cost.
func (r *stockRun) keepCost(rows []*stockRow) {
	hasUnits := func(row *stockRow) bool { return row.quantity > 0 }
	hasCost := func(row *stockRow) bool { return row.cost.Currency != "" }
	// An empty bin has no say, unless all are.
	weighsIn := hasCost
	if slices.ContainsFunc(rows, hasUnits) {
		weighsIn = hasUnits
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *stockRow) bool { return !weighsIn(row) })
	if !slices.ContainsFunc(rows, hasCost) {
		return
	}
	for _, row := range rows {
		if !hasCost(row) {
			r.note(r.place(row.line), "%s in %s gets no cost, since this row has none and its other rows do: give each a cost", row.master, row.warehouse)
			return
		}
	}
	price, err := averageCost(rows, r.costs.reporting)
	if err != nil {
		r.badCost(r.place(rows[0].line), fmt.Sprintf("the average cost of %s in %s %v", rows[0].master, rows[0].warehouse, err))
		return
	}
	r.costs.prices[rows[0].rowKey] = price
}

// averageCost weighs each row by its units. It is in the reporting currency if the rows differ in currency or rate.
func averageCost(rows []*stockRow, reporting string) (money.Price, error) {
	first := rows[0].cost
	if len(rows) == 1 {
		return first, nil
	}
	costOf, currency, rate := money.Price.Unit, first.Currency, first.Rate
	if slices.ContainsFunc(rows, func(row *stockRow) bool { return row.cost.Currency != currency || row.cost.Rate != rate }) {
		costOf, currency, rate = money.Price.Converted, reporting, ""
	}
	total, units := new(big.Rat), new(big.Rat)
	for _, row := range rows {
		weight := big.NewRat(max(row.quantity, 1), 1)
		units.Add(units, weight)
		total.Add(total, weight.Mul(weight, costOf(row.cost)))
	}
	price, err := money.UnitPrice(total.Quo(total, units), currency)
	price.Rate = rate
	return price, err
}

// noticeCosts looks, in a file's first row, for a column of costs that is not read.
func (r *stockRun) noticeCosts(row *table.Row) {
	r.costs.isThere = row.Has(fieldUnitCost)
	_, isChosen := r.Columns[string(fieldUnitCost)]
	if r.costs.isThere || isChosen {
		r.costs.isThere = r.costs.isThere || r.Columns[string(fieldUnitCost)] != ""
		return
	}
	var doubtful string
	for _, header := range row.Unread() {
		switch {
		case r.costs.outOfReach != nil:
			r.costs.isThere = r.costs.isThere || table.HeaderAmong(header, unitCostHeaders)
		case table.HeaderAmong(header, doubtfulCostHeaders):
			doubtful = cmp.Or(doubtful, header)
		}
	}
	if doubtful != "" {
		r.note(r.place(0), "no costs are read, since %q could also be a total, a selling price or the last price paid: if it is what one unit cost, pass --columns 'unit_cost=%[1]s'", doubtful)
	}
}
