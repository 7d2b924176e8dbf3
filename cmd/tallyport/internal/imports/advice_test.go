package imports

import (
	"fmt"
	"testing"
	"time"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/money"
)

const (
	adviceHeader = "warehouse,sku,action,advised quantity,origin,supplier,eta,unit cost,currency,available,incoming / "
	// oneOfEach has one route to send on, and one to buy on.
	oneOfEach = adviceHeader + "la,MUG,send,40,sz,,2030-01-20,,,7,8 / la,LID,none,0,sz,,,,,7,8 / ny,LID,wait,0,sz,,,,,7,8 / la,CUP,send,0,sz,,,,,7,8 / " +
		"sz,GIFT,pack,9,,,2030-01-01,,,7,8 / sz,MUG,buy,500,,Acme,2030-02-01,1.25,USD,7,8"
	severalRoutes = oneOfEach + " / ny,MUG,send,6,sz,,2030-01-20,,,7,8 / sz,LID,buy,70,,Lids,2030-03-01,,,7,8 / sz,CUP,buy,3,,,2030-04-01,,,7,8"
)

func sendAdvised(from, to string) func(string, Options, *report) ([]string, error) {
	return func(path string, o Options, r *report) ([]string, error) {
		request := new(transferv1.CreateTransferRequest)
		err := (&Transfer{File: path, From: from, To: to, Options: o}).readGoods(request, r)
		rows := []string{request.GetOriginWarehouseId() + ">" + request.GetDestinationWarehouseId()}
		for _, line := range request.GetLines() {
			rows = append(rows, fmt.Sprint(line.GetSku(), "=", line.GetQuantity()))
		}
		return rows, err
	}
}

func TestATransferTakesOnlyItsOwnAdvice(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: oneOfEach, want: "sz>la MUG=40"},
		{lines: severalRoutes, note: `choose one with --from "sz" --to "la", or --from "sz" --to "ny"`},
		{lines: adviceHeader + "sz,MUG,buy,5,,Acme,,,,7,8", note: "has nothing to send"},
		{lines: oneOfEach + " / la,BOWL,none,12,sz,,,,,7,8", note: "make that send or buy"},
		{lines: oneOfEach + " / la,BOWL,sned,12,sz,,,,,7,8", note: "must be send, buy"},
		{lines: oneOfEach + " / la,BOWL,send,12,,,,,,7,8", note: "origin is blank"},
		{lines: "warehouse,sku,advised quantity,origin,available / la,MUG,4,sz,7", note: "action"},
		{lines: "sku,quantity / MUG,4", note: "pass --from and --to"},
	}, sendAdvised("", ""))
	checkFiles(t, []fileCase{
		{lines: severalRoutes, want: "sz>ny MUG=6"},
		{lines: oneOfEach, note: `nothing to send with --to "ny"; it has rows for --from "sz" --to "la"`},
	}, sendAdvised("", "ny"))
}

func buyAdvised(supplier string) func(string, Options, *report) ([]string, error) {
	return func(path string, o Options, r *report) (rows []string, err error) {
		terms := PurchaseTerms{Supplier: supplier, Options: o, takesAdvice: true}
		x, _ := newRates("USD", "", o) // there is no rate to be wrong
		f, err := terms.readOrders(path, "PO-1", x, r)
		if err != nil {
			return nil, err
		}
		for _, order := range f.orders {
			rows = append(rows, fmt.Sprint(order.supplier, ">", order.warehouse, "@", order.eta.Format(time.DateOnly)))
			for _, line := range order.lines {
				rows = append(rows, fmt.Sprint(line.GetSku(), "=", line.GetQuantity(), "@", money.Of(line.GetUnitCost()).Amount))
			}
		}
		return rows, nil
	}
}

func TestAPurchaseTakesOnlyItsOwnAdvice(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: oneOfEach, want: "Acme>sz@2030-02-01 MUG=500@125"},
		{lines: severalRoutes, note: "on 3 routes"},
	}, buyAdvised(""))
	checkFiles(t, []fileCase{
		{lines: severalRoutes, want: "Lids>sz@2030-03-01 LID=70@0"},
		{lines: oneOfEach, note: `nothing to buy with --supplier "Lids"`},
	}, buyAdvised("Lids"))
	checkFiles(t, []fileCase{{lines: severalRoutes, want: "Cups>sz@2030-04-01 CUP=3@0", note: "those that name no supplier"}}, buyAdvised("Cups"))
}
