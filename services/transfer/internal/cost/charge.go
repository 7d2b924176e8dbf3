package cost

import (
	"fmt"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

type (
	// ChargeID is the id of the request that added a charge.
	ChargeID string
	// ChargeKind is what a charge is for, such as "freight".
	ChargeKind  string
	WarehouseID string
)

// Spread is what a charge is divided by among the lines.
type Spread string

const (
	ByCost   Spread = "cost"
	ByWeight Spread = "weight"
	ByVolume Spread = "volume"
)

// NeedsMeasures reports whether each SKU's weight or volume must be known.
func (s Spread) NeedsMeasures() bool { return s == ByWeight || s == ByVolume }

// Document is what a charge belongs to: either a transfer or a purchase order.
type Document struct {
	Transfer      string `json:"transfer,omitzero"`
	PurchaseOrder string `json:"purchase_order,omitzero"`
}

func (d Document) String() string {
	if d.Transfer != "" {
		return "transfer " + d.Transfer
	}
	return "purchase order " + d.PurchaseOrder
}

// Goods are what a document has, as far as its charges care.
type Goods struct {
	Cancelled   bool
	Destination WarehouseID
	// Bears has the SKU of each line. It is false for a line of no units, such as one that was never loaded.
	Bears map[sku.Master]bool
}

// Terms are what a request says of a charge.
type Terms struct {
	Kind     ChargeKind  `json:"kind"`
	Amount   money.Money `json:"amount"`
	Rate     money.Rate  `json:"rate,omitzero"`
	Spread   Spread      `json:"spread"`
	Measures Measures    `json:"measures,omitempty"`
	Note     string      `json:"note,omitzero"`
}

// Charge is a cost of bringing a document's goods.
type Charge struct {
	ID       ChargeID `json:"id"`
	Document Document `json:"document"`
	Terms
	Caller     caller.ID `json:"caller"`
	CreateTime time.Time `json:"create_time"`
	Voided     bool      `json:"voided,omitzero"`
}

// ChargeRequest asks for a charge, under the id that makes it safe to repeat.
type ChargeRequest struct {
	ID       ChargeID
	Document Document
	Hash     idempotency.Hash
	Caller   caller.ID
	Terms    Terms
	// ProductMeasures stand in for those that Terms lack. They are not hashed, so a request is
	// still a repeat after a product has changed.
	ProductMeasures Measures
}

// NewChargeRequest checks the terms, and hashes them.
func NewChargeRequest(id ChargeID, of Document, by caller.ID, terms Terms, reporting string) (ChargeRequest, error) {
	price, err := Convertible(money.Price{Money: terms.Amount, Rate: terms.Rate}, reporting)
	switch {
	case terms.Amount.Amount == 0:
		return ChargeRequest{}, apierr.Invalid("amount.amount", "must be above 0: to withdraw a charge, void it")
	case err != nil:
		return ChargeRequest{}, apierr.Invalid("exchange_rate", "%v", err)
	case len(terms.Measures) > 0 && !terms.Spread.NeedsMeasures():
		return ChargeRequest{}, apierr.Invalid("measures", "are for a spread by weight or volume, and this one is by %s", terms.Spread)
	}
	terms.Rate = price.Rate
	hash, err := idempotency.HashOf("add_charge", terms)
	return ChargeRequest{ID: id, Document: of, Hash: hash, Caller: by, Terms: terms}, err
}

// Decide makes the charge, or refuses it.
func (r ChargeRequest) Decide(goods Goods, now time.Time) (Charge, error) {
	if goods.Cancelled {
		return Charge{}, &CancelledError{Document: r.Document}
	}
	measures, err := r.measure(goods)
	if err != nil {
		return Charge{}, err
	}
	charge := Charge{ID: r.ID, Document: r.Document, Terms: r.Terms, Caller: r.Caller, CreateTime: now}
	charge.Measures = measures
	return charge, nil
}

// CancelledError reports a charge for goods that never moved.
type CancelledError struct {
	Document Document
}

func (e *CancelledError) Error() string {
	return fmt.Sprintf("%s is CANCELLED, so it has no goods to bear a charge", e.Document)
}

func (e *CancelledError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, apierr.Metadata{"state": "CANCELLED"}
}
