package imports

import (
	"os"
	"path/filepath"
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
