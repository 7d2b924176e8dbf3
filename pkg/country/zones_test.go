package country

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestEveryCountryHasAZone(t *testing.T) {
	for _, code := range assigned {
		_, err := time.LoadLocation(Zone(code))
		if Zone(code) == "" || err != nil {
			t.Errorf("%s has the zone %q: %v", code, Zone(code), err)
		}
	}
}
