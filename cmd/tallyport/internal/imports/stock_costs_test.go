package imports

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tallyport/tallyport/pkg/money"
)

// readCosts gives each count with its cost. Costs are out of reach if there is no reporting currency.
func readCosts(reporting string, flags Stock) func(string, Options, *report) ([]string, error) {
	return func(path string, o Options, r *report) (rows []string, err error) {
		flags.File, flags.Options, flags.Warehouse = path, o, "sz"
		run := &stockRun{Stock: &flags, report: r, warehouses: map[string]bool{"sz": true}, locations: locations{warehouse: "sz"}}
		if reporting == "" {
			run.costs.outOfReach = errors.New("denied")
		} else {
			run.costs.prices = map[rowKey]money.Price{}
			run.costs.rates, err = newRates(reporting, flags.ExchangeRate, o)
		}
		err = errors.Join(err, run.reading().eachRow(path, stockLayouts, r, run.read))
		if err != nil {
			return nil, err
		}
		run.merge()
		err = run.checkCosts()
		for _, c := range run.counts {
			rows = append(rows, fmt.Sprint(c.master, "=", c.quantity))
			price, hasCost := run.costs.prices[c.rowKey]
			if hasCost {
				rows = append(rows, run.describeCost(price))
			}
		}
		return rows, err
	}
}

func TestAStockFileGivesUnitCosts(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "sku,quantity,Unit Cost / MUG,5,4 / LID,2, / CUP,1,N/A / PIN,9,$0.035", want: "MUG=5 4.00 USD LID=2 CUP=1 PIN=9 0.035 USD", note: "are taken as USD"},
		{lines: "商品编码,库存数量,成本價,币种,汇率,售价 / MUG,5,¥12.50,人民币,0.14,39", want: "MUG=5 12.50 CNY (1 CNY = 0.14 USD)"},
		{lines: "warehouse,sku,quantity,shortfall,unit cost / sz,MUG,5,0,4.5", want: "MUG=5 4.50 USD"},
		{lines: "sku,qty,成本价 / MUG,5,0.00 / LID,2,¥0", want: "MUG=5 LID=2", note: "rows with a unit cost of 0: 2"},
		{lines: "sku,qty,unit cost / MUG,5,1.234 / LID,2,0.5", want: "MUG=5 1.234 USD LID=2 0.50 USD"},
		{lines: "sku,qty,unit cost / MUG,5,15.000", want: "MUG=5", note: "write 15.0000 or 15000"},
		{lines: "sku,qty,unit cost / MUG,5,¥12 / LID,2,3", want: "MUG=5 LID=2", note: "marked ¥, but the currency is USD"},
		{lines: "sku,qty,成本价 / MUG,5,12", want: "MUG=5", note: "pass --currency CNY --exchange-rate RATE"},
		{lines: "sku,qty,成本价(元) / MUG,5,12", want: "MUG=5", note: "pass --currency CNY"},
		{lines: "sku,qty,Unit cost (RMB/pc) / MUG,5,12", want: "MUG=5", note: "may not be in USD"},
		{lines: "sku,qty,成本价(美元) / MUG,5,12", want: "MUG=5 12.00 USD"},
		{lines: "sku,qty,成本价 / MUG,5,$12", want: "MUG=5 12.00 USD"},
		{lines: "sku,qty,单价 / MUG,5,12", columns: "unit_cost=单价", note: "nothing was applied"},
		{lines: "sku,qty,成本价,币种,汇率 / MUG,5,12,CNY,1", want: "MUG=5", note: "does not lead to USD"},
		{lines: "sku,qty,成本价,币种,汇率 / MUG,5,12,CNY,7.1", want: "MUG=5", note: "upside down"},
		{lines: "sku,qty,成本价,币种,汇率 / MUG,5,12,HKD,0.91", want: "MUG=5", note: "may lead to CNY"},
		{lines: "sku,qty,成本价,币种,汇率 / MUG,5,12,HKD,0.128", columns: "exchange_rate=汇率", want: "MUG=5 12.00 HKD (1 HKD = 0.128 USD)"},
		{lines: "sku,qty,unit cost,币种,币种 / MUG,5,12,,CNY", want: "MUG=5", note: "twice"},
		{lines: "sku,qty,币种,币种 / MUG,5,CNY,CNY", want: "MUG=5"},
		{lines: "sku,qty,unit cost / MUG,5,€12", want: "MUG=5", note: "needs what 1 EUR is worth in USD"},
		{lines: "sku,qty,unit cost / MUG,5,-1", want: "MUG=5", note: "bad costs: 1"},
		{lines: "sku,qty,成本价,平均成本 / MUG,5,1,2", want: "MUG=5", note: "choose one with --columns unit_cost=HEADER"},
		{lines: "sku,qty,库存成本(元) / MUG,5,20", want: "MUG=5", note: "pass --columns 'unit_cost=库存成本(元)'"},
		{lines: "sku,qty,cost / MUG,5,20", columns: "unit_cost=cost", want: "MUG=5 20.00 USD"},
		{lines: "sku,qty,unit cost / MUG,5,¥12", columns: "unit_cost=", want: "MUG=5"},
	}, readCosts("USD", Stock{}))
	checkFiles(t, []fileCase{
		{lines: "sku,qty,成本价 / MUG,5,¥12 / LID,2,0", want: "MUG=5 12.00 CNY (1 CNY = 0.14 USD) LID=2 0.00 CNY (1 CNY = 0.14 USD)"},
		{lines: "sku,qty,成本价 / MUG,5,$12", note: "marked $, but the currency is CNY"},
		{lines: "sku,qty / MUG,5", note: "has no column unit cost"},
	}, readCosts("USD", Stock{Costs: Costs{Currency: "CNY", ExchangeRate: "0.14", ZeroCosts: true}}))
	checkFiles(t, []fileCase{
		{lines: "sku,qty,unit cost / MUG,5,12", note: "say which they are in with --currency"},
	}, readCosts("USD", Stock{Costs: Costs{ExchangeRate: "0.14"}}))
	checkFiles(t, []fileCase{{lines: "sku,qty,成本价 / MUG,5,12", want: "MUG=5 12.00 CNY"}}, readCosts("CNY", Stock{}))
	checkFiles(t, []fileCase{{lines: "sku,qty,成本价 / MUG,5,¥12", want: "MUG=5", note: "may not be in JPY"}}, readCosts("JPY", Stock{}))
}

func TestTheRowsOfOneSKUGiveTheirWeightedAverage(t *testing.T) {
	const header = "sku,lot,qty,unit cost,currency,exchange rate / "
	checkFiles(t, []fileCase{
		{lines: header + "MUG,A,100,4,, / MUG,B,300,6,, / MUG,C,0,,,", want: "MUG=400 5.50 USD"},
		{lines: header + "MUG,A,2,4,CNY,0.14 / MUG,B,1,6,CNY,0.14", want: "MUG=3 4.666667 CNY (1 CNY = 0.14 USD)"},
		{lines: header + "MUG,A,1,100,CNY,0.14 / MUG,B,1,6,USD,", want: "MUG=2 10.00 USD"},
		{lines: header + "MUG,A,0,4,,", want: "MUG=0 4.00 USD"},
		{lines: header + "MUG,A,1,4,, / MUG,B,1,,,", want: "MUG=2", note: "line 3: MUG in sz gets no cost"},
	}, readCosts("USD", Stock{}))
}

func TestCountsGoInWithoutTheirCosts(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "sku,qty,成本价,平均成本,币种,币种 / MUG,5,¥12,what,x,y", want: "MUG=5"},
		{lines: "sku,qty,cost / MUG,5,¥12", columns: "unit_cost=cost", want: "MUG=5"},
	}, readCosts("", Stock{}))
	checkFiles(t, []fileCase{
		{lines: "sku,qty,unit cost / MUG,5,what / LID,2,3", want: "MUG=5 LID=2 3.00 USD", note: "is not a number"},
	}, readCosts("USD", Stock{SkipInvalid: true}))
}

func TestACostsFormulaWithNoResultLeavesItsCountGood(t *testing.T) {
	path, book := filepath.Join(t.TempDir(), "stock.xlsx"), excelize.NewFile()
	err := errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]any{"sku", "qty", "unit cost"}), book.SetSheetRow("Sheet1", "A2", &[]any{"MUG", 5}),
		book.SetCellFormula("Sheet1", "C2", "20/B2"), book.SaveAs(path), book.Close())
	if err != nil {
		t.Fatal(err)
	}
	var notes strings.Builder
	r := &report{out: bufio.NewWriter(&notes)}

	rows, err := readCosts("USD", Stock{})(path, Options{}, r)

	r.flush()
	if err != nil || !slices.Equal(rows, []string{"MUG=5"}) || !strings.Contains(notes.String(), "without its result") {
		t.Errorf("got %v and %q (%v)", rows, notes.String(), err)
	}
}
