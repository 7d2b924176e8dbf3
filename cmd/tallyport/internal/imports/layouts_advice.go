package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// The fields that only the file of `tallyport report replenishment` has.
const (
	fieldAdvice table.Field = "action"
	fieldOrigin table.Field = "origin"
)

const adviceLayoutName = "Tallyport replenishment report"

// adviceWorking are the report's columns that only a person reads.
var adviceWorking = []string{
	"name", "order by", "late", "sold", "days in stock", "sales from", "sales until", "daily rate", "few days", "onward rate",
	"available", "allotted", "owed", "incoming", "deliveries", "days of cover", "runs out", "gap until",
	"lead time days", "lead time basis", "lead time samples", "horizon days", "own need", "onward need", "sending", "position", "wanted", "working",
}

var (
	// A purchase's unit cost is no declared value, so a transfer does not read it.
	sendAdviceLayout = table.Layout{
		Name: adviceLayoutName,
		Columns: columns{
			fieldAdvice: {"action"}, fieldSKU: {"sku"}, fieldQuantity: {"advised quantity"}, fieldWarehouse: {"warehouse"}, fieldOrigin: {"origin"},
		},
		Required: required{{fieldAdvice}, {fieldSKU}, {fieldQuantity}, {fieldWarehouse}, {fieldOrigin}},
		Known:    append([]string{"supplier", "eta", "unit cost", "currency"}, adviceWorking...),
	}
	buyAdviceLayout = table.Layout{
		Name: adviceLayoutName,
		Columns: columns{
			fieldAdvice: {"action"}, fieldSKU: {"sku"}, fieldQuantity: {"advised quantity"}, fieldWarehouse: {"warehouse"}, fieldSupplier: {"supplier"},
			fieldETA: {"eta"}, fieldUnitCost: {"unit cost"}, fieldCurrency: {"currency"}, fieldRate: rateHeaders,
		},
		Required: required{{fieldAdvice}, {fieldSKU}, {fieldQuantity}, {fieldWarehouse}, {fieldSupplier}},
		Known:    append([]string{"origin"}, adviceWorking...),
	}
)
