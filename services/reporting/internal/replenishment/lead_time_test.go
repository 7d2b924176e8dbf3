package replenishment

import (
	"testing"
	"time"
)

const wholeDay = 24 * time.Hour

func TestWhichLeadTimeHolds(t *testing.T) {
	taken, expected := []time.Duration{20 * wholeDay, 90 * wholeDay, 22*wholeDay + time.Hour}, []time.Duration{40 * wholeDay, 44 * wholeDay}
	for _, c := range []struct {
		timings Timings
		want    LeadTime
	}{
		{Timings{Set: 9, Taken: taken, Expected: expected}, LeadTime{9, Set, 0}},
		{Timings{Taken: taken, Expected: expected}, LeadTime{22, Measured, 3}},
		{Timings{Taken: []time.Duration{3 * time.Hour}}, LeadTime{1, Measured, 1}},
		{Timings{Expected: expected}, LeadTime{42, Expected, 2}},
		{Timings{Deliveries: 3}, LeadTime{30, Default, 0}},
	} {
		if got := c.timings.leadTime(DefaultPolicy()); got != c.want {
			t.Errorf("%v: got %v, want %v", c.timings, got, c.want)
		}
	}
}

func TestADeliveryHasComeWhenHalfOfItHas(t *testing.T) {
	after := func(wait time.Duration, units int64) Receipt { return Receipt{noon.Add(wait), units} }
	for name, c := range map[string]struct {
		receipts []Receipt
		want     time.Time
	}{
		"a sample, the bulk and a remainder": {[]Receipt{after(60*wholeDay, 9), after(2*wholeDay, 1), after(20*wholeDay, 90)}, noon.Add(20 * wholeDay)},
		"less than half":                     {[]Receipt{after(2*wholeDay, 49)}, time.Time{}},
		"entered and received at once":       {[]Receipt{after(time.Minute, 90), after(9*wholeDay, 10)}, time.Time{}},
		"entered after it had come":          {[]Receipt{after(-3*wholeDay, 100)}, time.Time{}},
	} {
		if got := ShelfTime(noon, 100, c.receipts); !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEveryDeliveryGetsADate(t *testing.T) {
	s, route := newSeller(), Route{Warehouse: "la", Origin: "sz"}
	s.TimingsOf(route).Set = 20
	in := s.Today.Plus
	for name, c := range map[string]struct {
		delivery Delivery
		want     Incoming
	}{
		"its own":                   {Delivery{Start: in(-5), ETA: in(3)}, Incoming{ETA: in(3)}},
		"its own, which has passed": {Delivery{Start: in(-5), ETA: in(-1)}, Incoming{ETA: in(-1), Overdue: true}},
		"loaded, with none":         {Delivery{Start: in(-5)}, Incoming{ETA: in(15), Estimated: true}},
		"a draft has not started":   {Delivery{Stage: Draft, Start: in(-5)}, Incoming{ETA: in(20), Estimated: true, Draft: true}},
		"through customs":           {Delivery{Stage: Landed, ETA: in(-2)}, Incoming{ETA: in(0), Estimated: true}},
		"and stuck there":           {Delivery{Stage: Landed, Stuck: true}, Incoming{ETA: in(0), Estimated: true, Overdue: true}},
	} {
		c.delivery.Route = route
		s.Deliveries[Document{}] = c.delivery
		if got := NewPlanner(s.Network, s.Policy).incoming(Holding{}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
