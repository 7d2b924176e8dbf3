package imports

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// costSummary counts stock rows.
type costSummary struct {
	Set       int `json:"set"`
	Unchanged int `json:"unchanged"`
	// Kept rows have another cost already, which stands.
	Kept int `json:"kept"`
	// Missing rows have no cost in the file, or one that was left out.
	Missing int      `json:"missing"`
	Rates   []string `json:"exchangeRates,omitempty"`
}

func (s costSummary) String() string {
	return fmt.Sprintf("Unit costs: %d set, %d as before, %d left with an earlier cost, %d with none.", s.Set, s.Unchanged, s.Kept, s.Missing) + describeRates(s.Rates)
}

// reachCosts finds out whether this run can set costs. If not, its counts must go in all the same.
func (r *stockRun) reachCosts(ctx context.Context, c *client.Client) error {
	reporting, err := operator.ReportingCurrency(ctx, c)
	r.costs.outOfReach = err
	if r.costs.outOfReach != nil {
		return r.checkCostsAreOptional()
	}
	r.costs.prices = map[rowKey]money.Price{}
	r.costs.rates, err = newRates(reporting, r.ExchangeRate, r.Options)
	return err
}

func (r *stockRun) checkCostsAreOptional() error {
	if r.Costs != (Costs{TransferAddress: r.TransferAddress}) {
		return fmt.Errorf("nothing was applied, since unit costs cannot be set: %s", operator.Explain(r.costs.outOfReach))
	}
	return nil
}

// reading leaves the columns of costs unread if those are out of reach, so that no fault of theirs stops the counts.
func (r *stockRun) reading() Options {
	o := r.Options
	if r.costs.outOfReach != nil {
		o.Columns = map[string]string{}
		maps.Copy(o.Columns, r.Columns)
		for _, field := range costFields {
			o.Columns[string(field)] = ""
		}
	}
	return o
}

// checkCosts stops an import that asks for costs, if those are not what its user meant. Any other goes on without them.
func (r *stockRun) checkCosts() error {
	switch {
	case r.costs.rates == nil:
		return nil
	case !r.costs.isThere && r.Costs != (Costs{TransferAddress: r.TransferAddress}):
		return fmt.Errorf("nothing was applied: %s has no column unit cost; name it with --columns unit_cost=HEADER", r.File)
	case r.costs.bad > 0 && !r.SkipInvalid && !r.asksForCosts():
		// The rest are left out too: they may share the fault, and the first cost that is set stands.
		clear(r.costs.prices)
		clear(r.costs.used)
		r.note(r.place(0), "bad costs: %d; no cost is set, and the counts are not affected: put that right and run this again, "+
			"or pass --skip-invalid to set the other costs, or --columns unit_cost= to read none", r.costs.bad)
		return nil
	case r.costs.bad > 0 && !r.SkipInvalid:
		return fmt.Errorf("bad costs: %d; nothing was applied: correct them, "+
			"or pass --skip-invalid to leave them out, or --columns unit_cost= to import only the counts", r.costs.bad)
	}
	if r.costs.bad > 0 {
		r.note(r.place(0), "bad costs: %d; they are left out", r.costs.bad)
	}
	if r.costs.zeros > 0 {
		r.note(r.place(0), "rows with a unit cost of 0: %d; they get no cost, since an ERP writes 0 where it has none: if the goods were free, pass --zero-costs", r.costs.zeros)
	}
	if r.costs.assumed > 0 && len(r.costs.prices) > 0 {
		r.note(r.place(0), "unit costs that name no one currency are taken as %s, the reporting currency: for another, pass --currency and --exchange-rate", r.costs.reporting)
	}
	return r.costs.checkFlagIsUsed()
}

// setCosts follows the counts, so that a cost can name the count that it came with.
func (r *stockRun) setCosts(ctx context.Context, c *client.Client, outcomes []outcome) error {
	switch {
	case !r.costs.isThere:
		return nil
	case r.costs.outOfReach != nil:
		return r.passOverCosts()
	}
	summary, lines := &costSummary{Rates: r.costs.described()}, map[rowKey]int{}
	var costs []*transferv1.OpeningCost
	for _, o := range outcomes {
		price, hasCost := r.costs.prices[o.rowKey]
		switch {
		case o.line == 0 || o.verdict == conflicting:
		case !hasCost:
			summary.Missing++
		default:
			lines[o.rowKey] = o.line
			costs = append(costs, &transferv1.OpeningCost{WarehouseId: o.warehouse, Sku: string(o.master), Price: price.Proto(), CountedAt: o.countedAt})
		}
	}
	r.begin("Costing", len(costs))
	for batch := range slices.Chunk(costs, batchSize) {
		answer, err := c.Transfer.RecordOpeningCosts(ctx, &transferv1.RecordOpeningCostsRequest{Costs: batch, Replace: r.ReplaceCosts, ValidateOnly: r.DryRun})
		if err != nil {
			return costsFailed(err)
		}
		summary.Set += int(answer.GetSetCount())
		r.noteKept(answer.GetKept(), summary, lines)
		r.advance(len(batch))
	}
	summary.Unchanged = len(costs) - summary.Set - summary.Kept
	if summary.Kept > 0 {
		r.note(r.place(0), "opening costs that were set before, and stand: %d; to correct them, pass --replace-costs", summary.Kept)
	}
	r.summary.Costs = summary
	return nil
}

func (r *stockRun) noteKept(kept []*transferv1.OpeningCost, summary *costSummary, lines map[rowKey]int) {
	for _, cost := range kept {
		summary.Kept++
		key := rowKey{cost.GetWarehouseId(), sku.Master(cost.GetSku())}
		if summary.Kept <= maxNamed {
			r.note(r.place(lines[key]), "%s in %s keeps its opening cost of %s, and the file says %s",
				key.master, key.warehouse, r.describeCost(money.PriceOf(cost.GetPrice())), r.describeCost(r.costs.prices[key]))
		}
	}
}

func (r *stockRun) describeCost(price money.Price) string {
	if price.Rate == "" {
		return price.String()
	}
	return fmt.Sprintf("%s (%s)", price, price.Rate.Describe(price.Currency, r.costs.reporting))
}

// passOverCosts fails only if the costs were within reach of this token and this installation.
func (r *stockRun) passOverCosts() error {
	code := status.Code(r.costs.outOfReach)
	switch {
	case code == codes.PermissionDenied:
		r.note(r.place(0), "its unit costs are left out, since this token may not set costs")
	case code == codes.Unimplemented && r.TransferAddress == "":
		r.note(r.place(0), "its unit costs are left out, since the transfer service is not at --address: to set them, pass --transfer-address")
	default:
		return costsFailed(r.costs.outOfReach)
	}
	return nil
}

func costsFailed(cause error) error {
	return errors.New("not all unit costs were set, so run this again, which repeats no count: " + operator.Explain(cause))
}

// setOnlyCosts leaves the counts as they are.
func (r *stockRun) setOnlyCosts(ctx context.Context, c *client.Client) error {
	outcomes := make([]outcome, len(r.counts))
	for i, count := range r.counts {
		outcomes[i].count = count
	}
	err := r.setCosts(ctx, c, outcomes)
	if err != nil {
		return err
	}
	return r.summarise(r.report, r.summary.Costs)
}
