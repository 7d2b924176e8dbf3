package stock

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestAWarehouseHasTheDateOfItsOwnZoneOrOfItsCountrys(t *testing.T) {
	now := time.Date(2026, 6, 1, 5, 0, 0, 0, time.UTC)
	for want, w := range map[string]Warehouse{
		"2026-06-01 01:00": {Country: "US"},
		"2026-05-31 22:00": {Country: "US", TimeZone: "America/Los_Angeles"},
		"2026-06-01 13:00": {Country: "CN"},
		"2026-06-01 15:00": {Country: "AU"},
		"2026-06-01 05:00": {Country: "ZZ"},
	} {
		got := w.Today(now).Format("2006-01-02 15:04")
		if got != want {
			t.Errorf("%+v: it is %s, want %s", w, got, want)
		}
	}
}

func TestAWarehouseIsEditedOnlyInItsSettings(t *testing.T) {
	first := Warehouse{ID: "la", Kind: "domestic", Country: "US", Name: "LA"}
	but := func(change func(*Warehouse)) Warehouse {
		w := first
		change(&w)
		return w
	}
	inZone := func(zone string) Warehouse { return but(func(w *Warehouse) { w.TimeZone = zone }) }
	created, _ := Warehouse{}.Create(first)
	edited, _ := created.Set(inZone("America/Los_Angeles"), "1")
	answer := func(w Warehouse, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(w.TimeZone, " at ", w.Revision)
	}
	for name, c := range map[string]struct{ got, want string }{
		"a late repeat of its creation": {answer(edited.Create(first)), "America/Los_Angeles at 2"},
		"creating it as it is now":      {answer(edited.Create(edited)), "America/Los_Angeles at 2"},
		"creating another":              {answer(edited.Create(inZone("UTC"))), "exists"},
		"a retry of the edit":           {answer(edited.Set(edited, "1")), "America/Los_Angeles at 2"},
		"a stale edit":                  {answer(edited.Set(first, "1")), "etag"},
		"another zone":                  {answer(edited.Set(inZone("Etc/GMT+8"), "")), "Etc/GMT+8 at 3"},
		"another country":               {answer(edited.Set(but(func(w *Warehouse) { w.Country = "CA" }), "")), "is US and cannot change"},
		"another kind":                  {answer(edited.Set(but(func(w *Warehouse) { w.Kind = Platform }), "")), "is domestic and cannot change"},
		"an offset":                     {answer(edited.Set(inZone("UTC+8"), "")), "such as America/New_York"},
		"the server's zone":             {answer(edited.Set(inZone("Local"), "")), "not an IANA time zone"},
		"the server's zone file":        {answer(Warehouse{}.Create(inZone("localtime"))), "not an IANA time zone"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}
