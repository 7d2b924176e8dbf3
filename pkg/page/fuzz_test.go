package page

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func FuzzATokenResumesOnlyItsOwnList(f *testing.F) {
	f.Add("MUG-1", "east", "west")
	f.Add(`A\u0000`, "", "east")
	f.Add("<杯>\u2028", "a sku:b", "a")
	f.Fuzz(func(t *testing.T, key, warehouse, other string) {
		if !utf8.ValidString(key) || strings.ContainsRune(key, 0) { // PostgreSQL holds no such key
			return
		}
		first, _ := Parse[string](&inventoryv1.ListStockRequest{WarehouseId: warehouse, PageSize: 1})
		_, token, _ := Cut(first, []string{key, "next"}, func(key string) string { return key }, func(string) *inventoryv1.Stock { return nil })

		if next, err := Parse[string](&inventoryv1.ListStockRequest{WarehouseId: warehouse, PageToken: token}); err != nil || next.After != key {
			t.Fatalf("the page after %q starts after %q: %v", key, next.After, err)
		}
		if _, err := Parse[string](&inventoryv1.ListStockRequest{WarehouseId: other, PageToken: token}); err == nil && other != warehouse {
			t.Fatalf("a token of %q is taken for %q", warehouse, other)
		}
	})
}

func FuzzAMadeUpTokenGivesAKeyThatPostgreSQLTakes(f *testing.F) {
	for _, key := range []string{`"A"`, `"\u0000"`, `"\\\u0000"`, `"\ud800"`, "\"\xff\"", `7`, `"A","a":"\u0000"`} {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, key string) {
		request := new(inventoryv1.ListStockRequest)
		request.PageToken = base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"a":%s,"f":%d}`, key, filterHash(request)))
		if p, err := Parse[string](request); err == nil && (!utf8.ValidString(p.After) || strings.ContainsRune(p.After, 0)) {
			t.Fatalf("%s gives the key %q", key, p.After)
		}
	})
}
