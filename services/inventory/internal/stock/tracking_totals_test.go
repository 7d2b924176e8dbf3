package stock

import (
	"testing"
	"time"
)

func TestATotalInAnyFormListsTheKitsThatLeft(t *testing.T) {
	for _, totals := range [][2]string{{"set*1", "set*2"}, {"SET*1", "SET*2"}, {"CUP*2@east LID*1@east", "SET*1@east CUP*2@east LID*1@east"}} {
		s := newKitShop("split", "SET*2")
		first, second := s.command("total! "+totals[0]).(Ship), s.command("total! "+totals[1]).(Ship)

		result := s.play(t, s.command("reserve set*2"), tracked(first, "UPS", "1"), tracked(second, "UPS", "2"))

		got := shipmentsOf(s.Reservations[s.order])
		if result.Err != nil || got != "east UPS 1 [{SET 1}]; east UPS 2 [{SET 1}]" {
			t.Errorf("%q: got %q and %v", totals, got, result.Err)
		}
	}
}

func TestALateNumberGoesToTheParcelOfItsTime(t *testing.T) {
	b := tenEach()
	first, second := leftInAll(from("east", 1)), leftInAll(from("east", 2))
	first.OccurredAt, second.OccurredAt = b.Now, b.Now.Add(time.Minute)

	b.play(t, paid(2, ""), tracked(first, "UPS", ""), tracked(second, "DHL", ""), tracked(second, "", "2"))

	if got := shipmentsOf(b.Reservations[theOrder]); got != "east UPS [{A 1}]; east DHL 2 [{A 1}]" {
		t.Errorf("got %q", got)
	}
}
