package order

// Doubt is why the record proves no amount.
type Doubt string

const (
	NoPayment       Doubt = "no_payment"
	MixedCurrencies Doubt = "mixed_currencies"
	UnclearPayments Doubt = "unclear_payments"
	UnpricedLines   Doubt = "unpriced_lines"
	EarlierRefund   Doubt = "earlier_refund"
	Overpaid        Doubt = "overpaid"
	Underpaid       Doubt = "underpaid"
	MissingLines    Doubt = "missing_lines"
	UnitsDiffer     Doubt = "units_differ"
	SplitKit        Doubt = "split_kit"
	UnclearLines    Doubt = "unclear_lines"
	UnclearCharge   Doubt = "unclear_charge"
	UnsharedAmount  Doubt = "unshared_amount"
	EarlierLoss     Doubt = "earlier_loss"
)

var doubts = map[Doubt]string{
	NoPayment:       "no payment is on record",
	MixedCurrencies: "its payments are not all in the order's currency",
	UnclearPayments: "a payment without a reference may be a second report of another",
	UnpricedLines:   "only part of the order is lost, and its lines' amounts are not all on record",
	EarlierRefund:   "only part of the order is lost, and an earlier refund may have been for that part",
	Overpaid:        "more was paid than the order comes to",
	Underpaid:       "less was paid than the order comes to, and no discount says for which goods",
	MissingLines:    "not all of the order's lines are on record",
	UnitsDiffer:     "the units that were reserved are not those of the order's lines",
	SplitKit:        "only part of a kit is lost, and its parts have no prices of their own",
	UnclearLines:    "the lost units could be from lines at different prices",
	UnclearCharge:   "the order may hold something that the buyer has received, and no line says so",
	UnsharedAmount:  "only part of the order is lost, and the record does not say what share of its tax, charges or discounts is for that part",
	EarlierLoss:     "the record does not show what an earlier loss from this order was worth",
}

// Explain words the doubt, to follow "since".
func (d Doubt) Explain() string { return doubts[d] }
