package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

var (
	statementLayouts = []table.Layout{{
		Name: "Tallyport statement",
		Columns: columns{
			fieldChannel: {"channel", "channel id"}, fieldOrder: {"order", "order id"}, fieldType: {"type"}, fieldAmount: {"amount"}, fieldCurrency: {"currency"},
		},
		Required: required{{fieldOrder}, {fieldType}, {fieldAmount}},
		Summed:   fieldAmount,
		Words:    words{fieldType: {No: []string{"refund*", "退款"}, Yes: []string{"coupon*", "voucher*", "优惠券"}}},
	}}
	// otherEntries are the types of a statement's rows that pay no buyer.
	otherEntries = []string{"sale", "order", "payment", "charge", "fee*", "payout", "transfer"}
)
