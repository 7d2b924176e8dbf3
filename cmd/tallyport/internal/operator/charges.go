package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
)

var (
	chargeKinds = enum.Map[string, transferv1.ChargeKind]()
	spreads     = enum.Map[string, transferv1.Spread]()
)

// Charged holds the flags that say whose charges are meant.
type Charged struct {
	Transfer      string `xor:"charged" placeholder:"ID" help:"The transfer that bears it."`
	PurchaseOrder string `xor:"charged" placeholder:"ID" help:"The purchase order that bears it."`
	Remote        `embed:""`
}

func (c Charged) connectToOne() (*client.Client, error) {
	if c.Transfer == "" && c.PurchaseOrder == "" {
		return nil, errors.New("pass --transfer or --purchase-order")
	}
	return c.Connect()
}

func (c Charged) charges(ctx context.Context, from *client.Client) iter.Seq2[*transferv1.Charge, error] {
	return client.All(func(token string) (*transferv1.ListChargesResponse, error) {
		return from.Transfer.ListCharges(ctx, &transferv1.ListChargesRequest{TransferId: c.Transfer, PurchaseOrderId: c.PurchaseOrder, PageSize: PageSize, PageToken: token})
	}, (*transferv1.ListChargesResponse).GetCharges)
}

// AddCharge books a bill.
type AddCharge struct {
	Kind         string           `required:"" enum:"freight,duty,insurance,brokerage,handling,other" placeholder:"KIND" help:"What it is for: ${enum}."`
	Amount       string           `required:"" placeholder:"AMOUNT" help:"Such as 120.00."`
	Currency     string           `placeholder:"CODE" help:"The amount's currency; the reporting currency by default."`
	ExchangeRate string           `placeholder:"RATE" help:"What one of that currency is worth in the reporting currency, such as 0.14."`
	Spread       string           `enum:"cost,quantity,weight,volume" default:"cost" placeholder:"BY" help:"What it is divided by among the lines: ${enum} (${default})."`
	Measures     map[string]int64 `mapsep:"," placeholder:"SKU=SIZE,..." help:"One unit's grams or cubic millimetres, in place of its product's."`
	ID           string           `placeholder:"ID" help:"The bill's number. By default the kind and the amount name the charge, so only a second bill with the same needs one."`
	Note         string           `placeholder:"TEXT" help:"Anything to keep with it."`
	Charged      `embed:""`
	JSON         bool `help:"Print the answer as JSON."`
}

func (a *AddCharge) Run(ctx context.Context) error {
	c, err := a.connectToOne()
	if err != nil {
		return err
	}
	defer c.Close()
	reporting, err := ReportingCurrency(ctx, c)
	if err != nil {
		return err
	}
	request, err := a.request(reporting)
	if err != nil {
		return err
	}
	err = a.checkNotVoided(ctx, c, request.GetRequestId())
	if err != nil {
		return err
	}
	added, err := c.Transfer.AddCharge(ctx, request)
	switch {
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED:
		return fmt.Errorf("the charge %s was added before, with other terms: to correct it, run `tallyport charge void`, and add it under a new --id; another bill needs its own --id too", request.GetRequestId())
	case err != nil:
		return err
	case a.JSON:
		return printJSON(added)
	}
	text := describeCharge(added.GetCharge())
	if added.GetCharge().GetExchangeRate() != "" {
		text += " " + money.Rate(added.GetCharge().GetExchangeRate()).Describe(request.GetAmount().GetCurrency(), reporting) + "."
	}
	if added.GetReplayed() {
		text += " An earlier run added it, so nothing was added now. If this is another bill, give it its own --id."
	}
	_, err = fmt.Println(text)
	return err
}

func (a *AddCharge) request(reporting string) (*transferv1.AddChargeRequest, error) {
	amount, err := parseAmount(a.Amount, cmp.Or(strings.ToUpper(a.Currency), reporting))
	if err != nil {
		return nil, err
	}
	if amount.Currency != reporting && a.ExchangeRate == "" {
		return nil, fmt.Errorf("say what 1 %s is worth in %s with --exchange-rate", amount.Currency, reporting)
	}
	request := &transferv1.AddChargeRequest{
		RequestId:  cmp.Or(a.ID, a.Kind+"-"+strings.ReplaceAll(amount.String(), " ", "-")),
		TransferId: a.Transfer, PurchaseOrderId: a.PurchaseOrder, Kind: chargeKinds.Proto(a.Kind), Amount: amount.Proto(),
		ExchangeRate: a.ExchangeRate, Spread: spreads.Proto(a.Spread), Note: a.Note,
	}
	for _, master := range slices.Sorted(maps.Keys(a.Measures)) {
		request.Measures = append(request.Measures, &transferv1.Measure{Sku: master, Size: a.Measures[master]})
	}
	return request, nil
}

var plainAmount = regexp.MustCompile(`^\d+(?:\.(\d+))?$`)

// parseAmount refuses more places than the currency has, since 1.200 may have a thousands mark.
func parseAmount(text, currency string) (money.Money, error) {
	err := money.CheckCurrency(currency)
	if err != nil {
		return money.Money{}, fmt.Errorf("--currency %w", err)
	}
	parts := plainAmount.FindStringSubmatch(text)
	if parts == nil || len(parts[1]) > money.Digits(currency) {
		return money.Money{}, fmt.Errorf("--amount %q must be digits with no thousands marks or sign, and at most %d decimal places in %s", text, money.Digits(currency), currency)
	}
	amount, err := money.Parse(text, currency)
	return money.Money{Amount: amount, Currency: currency}, err
}

// checkNotVoided keeps a bill that is entered anew from passing for a repeat of one that no longer counts.
func (a *AddCharge) checkNotVoided(ctx context.Context, c *client.Client, id string) error {
	for charge, err := range a.charges(ctx, c) {
		if err != nil {
			return err
		}
		if charge.GetId() == id && charge.GetVoided() {
			return fmt.Errorf("the charge %s was voided, and stays so: to add the bill anew, give it another --id", id)
		}
	}
	return nil
}

func bearerOf(charge *transferv1.Charge) string {
	if charge.GetTransferId() != "" {
		return "transfer " + charge.GetTransferId()
	}
	return "purchase order " + charge.GetPurchaseOrderId()
}

func spreadOf(charge *transferv1.Charge) string {
	return cmp.Or(spreads.Name(charge.GetSpread()), "cost")
}

func describeCharge(charge *transferv1.Charge) string {
	return fmt.Sprintf("Charge %s: %s of %s on %s, spread by %s.", charge.GetId(), worth(charge.GetAmount()), chargeKinds.Name(charge.GetKind()), bearerOf(charge), spreadOf(charge))
}

// ListCharges prints charges.
type ListCharges struct {
	Charged `embed:""`
	JSON    bool `help:"Print one JSON object a line."`
}

func (l *ListCharges) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	header := []any{"CHARGE", "ON", "KIND", "AMOUNT", "RATE", "SPREAD", "STATE", "ADDED", "NOTE"}
	return printMessages(header, l.charges(ctx, c), func(charge *transferv1.Charge) []any {
		state := "counts"
		if charge.GetVoided() {
			state = "voided"
		}
		return []any{
			charge.GetId(), bearerOf(charge), chargeKinds.Name(charge.GetKind()), worth(charge.GetAmount()), cmp.Or(charge.GetExchangeRate(), "-"),
			spreadOf(charge), state, when(charge.GetCreateTime()), oneLine(charge.GetNote()),
		}
	}, l.JSON)
}

// VoidCharge withdraws a charge.
type VoidCharge struct {
	ID      string `arg:"" help:"The charge's id, as tallyport charge list shows it."`
	Charged `embed:""`
}

func (v *VoidCharge) Run(ctx context.Context) error {
	c, err := v.connectToOne()
	if err != nil {
		return err
	}
	defer c.Close()
	voided, err := c.Transfer.VoidCharge(ctx, &transferv1.VoidChargeRequest{TransferId: v.Transfer, PurchaseOrderId: v.PurchaseOrder, ChargeId: v.ID})
	if err != nil {
		return err
	}
	_, err = fmt.Println(describeCharge(voided.GetCharge()), "It is voided, and costs nothing.")
	return err
}
