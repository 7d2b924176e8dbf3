package statement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// maxSums bounds the search for the payouts that make up an amount. It is exact for any 12 of them.
const maxSums = 1 << 12

// Stated is what one statement has of an order's refunds, or coupons, in one currency.
type Stated struct {
	Statement string
	Coupon    bool
	money.Money
	PlatformFulfilled bool
}

// Match returns an order's differences, and those that it does not have, so that they can be ended.
func (c Coverage) Match(key finding.OrderKey, stated []Stated, payouts []Payout) (found, absent []finding.Finding) {
	for _, coupon := range []bool{false, true} {
		a := c.account(key.Channel, coupon, stated, payouts)
		f := finding.Finding{Kind: finding.StatementMismatch, Subject: finding.Subject(key.Subject(), a.name), OrderKey: key, Summary: a.difference()}
		if f.Summary == "" {
			absent = append(absent, f)
			continue
		}
		f.Evidence = finding.Evidence{"statements": strings.Join(a.statements, ", ")}
		found = append(found, f)
	}
	return found, absent
}

// account is both sides of an order's refunds, or of its coupons.
type account struct {
	name       string
	statements []string
	stated     totals
	// byPlatform means that the order need not be on record at all.
	byPlatform bool
	// due must be on the statements. Each of possible may be, or be on one that is not in yet.
	due, possible, unpaid []money.Money
}

func (c Coverage) account(channel finding.ChannelID, coupon bool, stated []Stated, payouts []Payout) account {
	a := account{name: "refunds", stated: totals{}}
	if coupon {
		a.name = "coupons"
	}
	for _, s := range stated {
		if s.Coupon == coupon {
			a.stated[s.Currency] += s.Amount
			a.statements = append(a.statements, s.Statement)
			a.byPlatform = a.byPlatform || s.PlatformFulfilled
		}
	}
	slices.Sort(a.statements)
	a.statements = slices.Compact(a.statements)
	for _, p := range payouts {
		switch {
		case p.Coupon != coupon:
		case p.Unpaid:
			a.unpaid = append(a.unpaid, p.Money)
		case c.includes(channel, p):
			a.due = append(a.due, p.Money)
		default:
			a.possible = append(a.possible, p.Money)
		}
	}
	return a
}

// difference is empty if the two sides agree.
func (a account) difference() string {
	nothingOnRecord := len(a.due)+len(a.possible)+len(a.unpaid) == 0
	if a.byPlatform && nothingOnRecord || a.explainedBy(a.possible) {
		return ""
	}
	recorded := totalsOf(slices.Concat(a.due, a.possible))
	summary := fmt.Sprintf("its %s come to %s on the statements, and to %s on record", a.name, a.stated.beside(recorded), recorded.beside(a.stated))
	switch {
	case len(a.unpaid) > 0 && a.explainedBy(slices.Concat(a.possible, a.unpaid)):
		return fmt.Sprintf("%s: %s that is on record as unpaid seems to have been paid after all, so do not pay it again", summary, totalsOf(a.unpaid))
	case len(a.possible) > 0:
		return fmt.Sprintf("%s, of which %s may be on other statements", summary, totalsOf(a.possible))
	default:
		return summary
	}
}

// explainedBy reports whether, in each currency, the statements have what is due and some of the other payouts.
func (a account) explainedBy(others []money.Money) bool {
	surplus := maps.Clone(a.stated)
	for _, m := range a.due {
		surplus[m.Currency] -= m.Amount
	}
	for currency, amount := range surplus {
		if !someAddUp(others, money.Money{Amount: amount, Currency: currency}) {
			return false
		}
	}
	return true
}

// someAddUp reports whether some of the payouts, or none, come to an amount. Where there are too
// many ways to try, it may miss one, and a person then gets to look.
func someAddUp(payouts []money.Money, want money.Money) bool {
	if want.Amount == totalsOf(payouts)[want.Currency] {
		return true
	}
	sums := map[int64]bool{0: true}
	for _, p := range payouts {
		if p.Currency != want.Currency || len(sums) >= maxSums {
			continue
		}
		for _, sum := range slices.Collect(maps.Keys(sums)) {
			sums[sum+p.Amount] = true
		}
	}
	return sums[want.Amount]
}

// totals are amounts by currency.
type totals map[string]int64

func totalsOf(amounts []money.Money) totals {
	t := totals{}
	for _, m := range amounts {
		t[m.Currency] += m.Amount
	}
	return t
}

func (t totals) String() string {
	var parts []string
	for _, currency := range slices.Sorted(maps.Keys(t)) {
		parts = append(parts, money.Format(t[currency], currency))
	}
	return strings.Join(parts, " and ")
}

// beside words the totals, and nothing as zero of the other side's currencies.
func (t totals) beside(other totals) string {
	zero := totals{}
	for currency := range other {
		zero[currency] = 0
	}
	return cmp.Or(t.String(), zero.String())
}
