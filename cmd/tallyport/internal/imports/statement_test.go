package imports

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestAStatementsSignIsThatOfItsFirstAmountOtherThanZero(t *testing.T) {
	for rows, taken := range map[string]bool{
		"1,coupon,0\n2,refund,-5\n":             true,
		"1,coupon,0\n2,refund,-5\n3,refund,5\n": false,
	} {
		s := Statement{
			File: filepath.Join(t.TempDir(), "file"), From: "2026-06-01T00:00:00Z", Until: "2026-07-01T00:00:00Z",
			Channel: "shop", Currency: "USD", Options: Options{DryRun: true},
		}
		if err := os.WriteFile(s.File, []byte("order,type,amount\n"+rows), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := s.Run(t.Context()); (err == nil) != taken {
			t.Errorf("%q: got %v", rows, err)
		}
	}
}

var june = Statement{Channel: "shop", Currency: "KWD", From: "2026-06-01T00:00:00+08:00", Until: "2026-07-01T00:00:00+08:00"}

func TestARowDatedOutsideItsStatementIsBad(t *testing.T) {
	const dated, outside = "order,type,amount,date / 1,refund,5,", "outside the statement's period"
	checkFiles(t, []fileCase{
		{lines: dated + "2026-06-01", want: "1:5000KWD"},
		{lines: dated + "2026-06-30 23:59:59", want: "1:5000KWD"},
		{lines: dated + "2026-05-31T16:00:00Z", want: "1:5000KWD"},
		{lines: dated + "06/07/2026", want: "1:5000KWD"},
		{lines: dated + " / 2,sale,5,2020-01-01", want: "1:5000KWD"},
		{lines: dated + "2026-05-31", note: outside},
		{lines: dated + "2026-07-01", note: outside},
		{lines: dated + "2026-06-30T16:00:00Z", note: outside},
		{lines: dated + "2026-07-01", columns: "time=", want: "1:5000KWD"},
		{lines: dated + "soon", note: "is not a time"},
	}, readStatement(june))
	checkFiles(t, []fileCase{{lines: dated, note: "pass --from and --until"}}, readStatement(Statement{Channel: "shop", Currency: "USD"}))
}

func TestThousandthsAreNeverTakenForThousands(t *testing.T) {
	const commas, semicolons = "order,type,amount / ", "order;type;amount / "
	checkFiles(t, []fileCase{
		{lines: commas + "1,refund,6.666", want: "1:6666KWD"},
		{lines: commas + "1,refund,-6.666 / 2,refund,(KWD 1.250) / ,Total,-7.916", want: "1:6666KWD 2:1250KWD"},
		{lines: commas + `1,refund,"1,250"`, note: "could be 1.250 or 1250 KWD"},
		{lines: commas + `1,refund,"1,250" / 2,refund,6.666 / 3,refund,0.5`, note: "could be 1.250 or 1250 KWD"},
		{lines: commas + `1,refund,"1,250" / 2,refund,"2,000.500"`, want: "1:1250000KWD 2:2000500KWD"},
		{lines: semicolons + "1;refund;1,250", note: "could be 1.250 or 1250 KWD"},
		{lines: semicolons + "1;refund;1,250 / 2;refund;0,750", want: "1:1250KWD 2:750KWD"},
		{lines: semicolons + "1;refund;1.250 / 2;refund;0,750", note: "could be 1.250 or 1250 KWD"},
		{lines: semicolons + "1;refund;1.2500 / 2;refund;0,750", want: "1:1250KWD 2:750KWD"},
		{lines: semicolons + "1;refund;1.250 / 2;refund;2.000,5", want: "1:1250000KWD 2:2000500KWD"},
	}, readStatement(june))
	checkFiles(t, []fileCase{
		{lines: "sku,quantity,unit value,currency / CUP,4,6.666,KWD", want: "CUP=4*6666KWD"},
		{lines: `sku,quantity,unit value,currency / CUP,4,"1,250",BHD`, note: "could be 1.250 or 1250 BHD"},
		{lines: `sku,quantity,unit value,currency / CUP,4,"1,250",USD`, want: "CUP=4*125000USD"},
	}, readPackingList)
}

func TestTheRefundsOfFBAOrdersAreKnownByTheirUsualNames(t *testing.T) {
	countFBA := func(path string, o Options, r *report) ([]string, error) {
		flags := june
		flags.File, flags.Options = path, o
		file, err := flags.readFile(r)
		if err != nil {
			return nil, err
		}
		return []string{strconv.Itoa(file.platformFulfilled())}, nil
	}
	const start = "order,type,amount,"
	checkFiles(t, []fileCase{
		{lines: start + "fulfilment / 1,refund,5,fba / 2,refund,5,AFN / 3,refund,5,Fulfilled by Amazon / 4,refund,5,FBM / 5,refund,5,", want: "3"},
		{lines: start + "fulfillment-channel / 1,refund,5,AMAZON_EU / 2,refund,5,DEFAULT / 3,refund,5,Amazon Shipping", want: "1"},
		{lines: start + "发货方式 / 1,refund,5,FBA发货 / 2,refund,5,亞馬遜物流 / 3,refund,5,自发货", want: "2"},
	}, countFBA)
}
