package imports

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// readStatement gives a statement's id, period and lines.
func readStatement(flags Statement) func(string, Options, *report) ([]string, error) {
	return func(path string, o Options, r *report) ([]string, error) {
		flags.File, flags.Options = path, o
		file, err := flags.readFile(r)
		if err != nil {
			return nil, err
		}
		var rows []string
		if file.settlement != nil {
			rows = []string{file.request().GetStatementId(), file.period.from.UTC().Format(time.RFC3339), file.period.until.UTC().Format(time.RFC3339)}
		}
		for _, line := range file.lines {
			rows = append(rows, fmt.Sprint(line.GetOrderId(), ":", line.GetAmount().GetAmount(), line.GetAmount().GetCurrency()))
		}
		return rows, nil
	}
}

func tabbed(rows ...string) string { return strings.ReplaceAll(strings.Join(rows, " / "), "|", "\t") }

func TestAmazonsSettlementReportIsReadAsItIs(t *testing.T) {
	const (
		start = "settlement-id|settlement-start-date|settlement-end-date|total-amount|currency|transaction-type|order-id|adjustment-id|marketplace-name|"
		v2    = start + "amount-type|amount-description|amount|posted-date-time|sku"
		older = start + "posted-date|price-type|price-amount|item-related-fee-type|item-related-fee-amount|promotion-type|promotion-amount"
		us    = "77|2026-06-01 08:00:00 UTC|2026-06-15 08:00:00 UTC|9.00|USD"
		june  = "77 2026-06-01T08:00:00Z 2026-06-15T08:00:00Z"
		a     = "77|||||Refund|A|r1|Amazon.com|"
		when  = "|2026-06-02 10:00:00 UTC"
	)
	checkFiles(t, []fileCase{
		{want: june + " A:2100USD B:500USD A:100USD", lines: tabbed(v2, us,
			"77|||||Order|A||Amazon.com|ItemPrice|Principal|20.00"+when+`|"12 inch`,
			a+"ItemPrice|Principal|-20.00"+when+"|Total Care",
			a+"ItemPrice|Tax|-2.00"+when,
			a+"ItemWithheldTax|MarketplaceFacilitatorTax-Principal|2.00"+when,
			a+"ItemFees|Commission|3.00"+when,
			a+"ItemFees|RefundCommission|"+when,
			"77|||||A-to-z Guarantee Refund|B|r2|Amazon.com|ItemPrice|Principal|-5.00|2026-06-15 08:02:00 UTC",
			a+"ItemPrice|Shipping|-4.00"+when,
			a+"Promotion|Shipping|4.00"+when,
			a+"ItemPrice|RestockingFee|1.00"+when,
			"77|||||Refund|A|r3|Amazon.com|ItemPrice|Goodwill|-1.00"+when,
			"77|||||ServiceFee||||Cost of Advertising|TransactionTotalAmount|-8.00"+when)},
		{want: june + " A:123456EUR", lines: tabbed(v2, "77|01.06.2026 08:00:00 UTC|15.06.2026 08:00:00 UTC|0,00|EUR",
			a+"ItemPrice|Principal|-1200,00|03.06.2026 10:00:00 UTC", a+"ItemPrice|Tax|-34,56|03.06.2026 10:00:00 UTC")},
		{want: june + " A:1000JPY", lines: tabbed(v2, "77|2026/06/01 17:00:00 JST|2026/06/15 17:00:00 JST|0|JPY", a+"ItemPrice|Principal|-1000|2026/06/02 10:00:00 JST")},
		{want: june + " A:1900USD", lines: tabbed(older, "77|2026-06-01T08:00:00+00:00|2026-06-15T08:00:00+00:00|9.00|USD",
			a+"2026-06-02T10:00:00+00:00|Principal|-20.00", a+"2026-06-02T10:00:00+00:00|Tax|-2.00",
			a+"2026-06-02T10:00:00+00:00|MarketplaceFacilitatorTax-Principal|2.00",
			a+"2026-06-02T10:00:00+00:00|||Commission|3.00", a+"2026-06-02T10:00:00+00:00|||||Principal|3.00")},
		{want: june, lines: tabbed(v2, us)},
		{note: "line 3: the rows of this refund add up to money that came in", lines: tabbed(v2, us, a+"ItemPrice|Principal|5.00"+when)},
		{note: "line 3: amount is blank", lines: tabbed(v2, us, a+"ItemPrice|Principal|"+when)},
		{note: "outside the statement's period", lines: tabbed(v2, us, a+"ItemPrice|Principal|-5.00|2026-07-02 10:00:00 UTC")},
		{note: "more than one settlement", lines: tabbed(v2, us, "78|2026-06-15 08:00:00 UTC|2026-06-29 08:00:00 UTC|0.00|USD")},
		{note: "or pass --from", lines: tabbed(v2, a+"ItemPrice|Principal|-5.00"+when)},
		{note: `is "Amazon.ca" after "Amazon.com"`, lines: tabbed(v2, us, a+"ItemPrice|Principal|-5.00"+when, "77|||||Refund|B|r2|Amazon.ca|ItemPrice|Principal|-5.00"+when)},
	}, readStatement(Statement{Channel: "amazon"}))
}
