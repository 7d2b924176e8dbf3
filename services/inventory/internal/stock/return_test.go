package stock

import (
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/access"
)

func unitsOfA(quantity int64) []PartialLine {
	if quantity == 0 {
		return nil
	}
	return []PartialLine{from("", quantity)}
}

func backInAll(good, uninspected int64) ReturnTotals {
	return ReturnTotals{Order: theOrder, Good: unitsOfA(good), Uninspected: unitsOfA(uninspected)}
}

func received(good, damaged int64) Return {
	return Return{Order: theOrder, Good: unitsOfA(good), Damaged: unitsOfA(damaged)}
}

func setAside(quantity int64) Return {
	return Return{Order: theOrder, Good: unitsOfA(quantity), AwaitInspection: true}
}

func (c Return) arriving(a Arrival) Return {
	c.Arrival = a
	return c
}

func (c ReturnTotals) arriving(a Arrival) ReturnTotals {
	c.Arrival = a
	return c
}

func (c ReturnTotals) unrecorded() ReturnTotals {
	c.AcceptUnrecorded = true
	return c
}

// afterShipping starts a story with an order that has shipped 3 of SOON at minute 4, which leaves 7 units.
func afterShipping(want string, commands ...Command) lotStory {
	return lotStory{append(story(paid(3, "east"), left(lineOf("SOON", 3))), commands...), want + ", got 3 SOON"}
}

func TestAReturnThatBothSidesReportComesBackOnce(t *testing.T) {
	toWest := Arrival{To: "west"}
	for name, c := range map[string]struct {
		platform  ReturnTotals
		warehouse Return
		want      string
	}{
		"received, and good":      {backInAll(0, 2), received(2, 0), "LATE=5, SOON=4"},
		"received, and set aside": {backInAll(0, 2), setAside(2), "LATE=5, SOON=2/0/2"},
		"received, one broken":    {backInAll(0, 2), received(1, 1), "LATE=5, SOON=3/0/0/1"},
		"restocked, and good":     {backInAll(2, 0), received(2, 0), "LATE=5, SOON=4"},
		"restocked, but broken":   {backInAll(2, 0), received(0, 2), "LATE=5, SOON=2/0/0/2"},
		"restocked, but in doubt": {backInAll(2, 0), setAside(2), "LATE=5, SOON=2/0/2"},
		"one of each":             {backInAll(1, 1), received(1, 1), "LATE=5, SOON=3/0/0/1"},
		"the warehouse has fewer": {backInAll(0, 3), received(1, 0), "LATE=5, SOON=3/0/2"},
		"the warehouse has more":  {backInAll(1, 0), received(3, 0), "LATE=5, SOON=5"},
		"all that is out":         {backInAll(0, 1), received(0, 0), "LATE=5, SOON=5"},
		"in another warehouse":    {backInAll(2, 0), received(2, 0).arriving(toWest), "LATE=5, SOON=2, SOON=2@west"},
		"of another lot":          {backInAll(0, 2), Return{Order: theOrder, Good: []PartialLine{lineOf("LATE", 2)}}, "LATE=7, SOON=2"},
	} {
		want := "OK, " + c.want
		tellLotStories(t, map[string]lotStory{
			name + ", the platform first":  afterShipping(want, c.platform, c.platform, c.warehouse, c.platform),
			name + ", the warehouse first": afterShipping(want, c.warehouse, c.platform),
		})
	}
}

func TestTotalsOfAReturn(t *testing.T) {
	scraps := regrades(2, GradeBlocked, GradeScrapped, "")
	tellLotStories(t, map[string]lotStory{
		"they rise":                 afterShipping("OK, LATE=5, SOON=2/0/2", backInAll(0, 1), backInAll(0, 2), backInAll(0, 1)),
		"received, then restocked":  afterShipping("OK, LATE=5, SOON=4/0/1", backInAll(0, 3), backInAll(2, 1), backInAll(0, 3)),
		"restocked somewhere else":  afterShipping("OK, LATE=5, SOON=2, SOON=2@west", backInAll(0, 2), backInAll(2, 0).arriving(Arrival{To: "west"})),
		"scrapped before a restock": afterShipping("OK, LATE=5, SOON=2", backInAll(0, 2), scraps, backInAll(2, 0), received(2, 0)),
		"a recalled lot":            afterShipping("OK, LATE=5, SOON=0/4", backInAll(0, 2), recalls("SOON"), backInAll(2, 0)),
		"no more than left":         afterShipping("QUANTITY_EXCEEDED, LATE=5, SOON=2", backInAll(2, 2)),
		"nor by the warehouse":      afterShipping("QUANTITY_EXCEEDED, LATE=5, SOON=5", backInAll(3, 0), received(3, 0), received(1, 0)),
		"unless some left earlier":  afterShipping("OK, LATE=5, SOON=5, =1", backInAll(4, 0).unrecorded(), backInAll(4, 0).unrecorded()),
		"an unknown order":          {story(backInAll(1, 0)), "NOT_FOUND, LATE=5, SOON=5"},
		"that left earlier":         {story(backInAll(0, 2).unrecorded(), received(1, 1), backInAll(2, 0).unrecorded()), "OK, LATE=5, SOON=5, =1/0/0/1"},
		"totals name no lot":        afterShipping("INVALID_ARGUMENT, LATE=5, SOON=2", ReturnTotals{Order: theOrder, Good: []PartialLine{lineOf("SOON", 1)}}),
	})
}

func TestACountThatHadAReturnDoesNotPutItOnSale(t *testing.T) {
	early, total := Arrival{OccurredAt: minute(4)}, func(units int64) Count { return counted("east", units) }
	takesAll := &Reserve{Order: OrderKey{"whole", "2"}, Lines: ofA(9), Demand: paid(9, "").Demand, Confirmed: true}
	tellLotStories(t, map[string]lotStory{
		"it had them":                  afterShipping("OK, LATE=5, SOON=2/0/2", total(9), setAside(2).arriving(early)),
		"it had left them out":         afterShipping("OK, LATE=5, SOON=2/0/2", total(7), setAside(2).arriving(early)),
		"it had found more besides":    afterShipping("OK, LATE=5, SOON=2/0/2, =1", total(10), setAside(2).arriving(early)),
		"it had one of two returns":    afterShipping("OK, LATE=5, SOON=2/0/2", total(8), setAside(1).arriving(early), setAside(1).arriving(early)),
		"it had only the good ones":    afterShipping("OK, LATE=5, SOON=4/0/1", total(9), received(2, 0).arriving(early), setAside(1).arriving(early)),
		"a later count left them out":  afterShipping("OK, LATE=5, SOON=2/0/2", total(9), total(7), setAside(2).arriving(early)),
		"it had them by their lot":     afterShipping("OK, LATE=5, SOON=2/0/2", countsLots(9, "LATE", 5, "SOON", 4), setAside(2).arriving(early)),
		"its gain was of another lot":  afterShipping("OK, LATE=7, SOON=2/0/2", countsLots(9, "LATE", 7, "SOON", 2), setAside(2).arriving(early)),
		"they came after it":           afterShipping("OK, LATE=5, SOON=2/0/2, =2", total(9), setAside(2)),
		"they are sold by now":         afterShipping("OK, LATE=5, SOON=2/0/2, short 2", total(9), takesAll, setAside(2).arriving(early)),
		"a total is told late":         afterShipping("OK, LATE=5, SOON=2/0/2", total(9), backInAll(0, 2).arriving(early)),
		"the warehouse knows the time": afterShipping("OK, LATE=5, SOON=4", total(9), backInAll(0, 2), received(2, 0).arriving(early)),
		"it came between two reports":  afterShipping("OK, LATE=5, SOON=4", backInAll(0, 2), total(9), received(2, 0).arriving(early)),
		"it saw that they were broken": afterShipping("OK, LATE=5, SOON=2/0/0/2", backInAll(2, 0), countsLots(7, "LATE", 5, "SOON", 2), received(0, 2)),
	})
}

func TestAShipmentThatNeverLeftIsUndone(t *testing.T) {
	undo := func(units int64) UndoShipment { return UndoShipment{Order: theOrder, Lines: unitsOfA(units)} }
	dated := undo(2)
	dated.ShippedAt = minute(2)
	labelled := left(from("", 1))
	labelled.Tracking.Number = "1Z"
	oversold := paid(12, "east")
	oversold.AcceptShortfall = true
	for name, c := range map[string]struct {
		story []Command
		want  string
	}{
		"it is held again":         {story(paid(2, ""), left(), undo(2)), "confirmed 10/2 10/0 10/0"},
		"and ships elsewhere":      {story(paid(2, ""), left(), undo(2), leftInAll(from("west", 2))), "shipped 10/0 8/0 10/0"},
		"no more than shipped":     {story(paid(2, ""), left(from("", 1)), undo(5)), "confirmed 10/2 10/0 10/0"},
		"a carrier has one":        {story(paid(2, ""), labelled, left(), undo(2)), "confirmed 9/1 10/0 10/0"},
		"a warehouse has sent one": {story(paid(2, ""), left(), leftInAll(from("east", 1)), undo(2)), "confirmed 9/1 10/0 10/0"},
		"one has come back":        {story(paid(2, ""), left(), received(1, 0), undo(2)), "confirmed 10/1 10/0 10/0"},
		"a count has found them":   {story(paid(2, ""), left(), counted("east", 10), dated), "confirmed 10/2 10/0 10/0"},
		"the order had ended":      {story(paid(2, ""), Release{Order: theOrder}, left(), undo(2)), "released 10/0 10/0 10/0"},
		"they were never there":    {story(oversold, left(), undo(12)), "confirmed 10/12 10/0 10/0"},
	} {
		b := tenEach()
		if got := b.summary(b.play(t, c.story...)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAKitComesBackOnceInWhateverFormItIsNamed(t *testing.T) {
	for steps, want := range map[string]string{
		"restocked set*1":                         "SET*1",
		"received set*3; restocked set*3":         "CUP*2 LID*1 SET*2",
		"restocked set*1; return SET*1":           "SET*1",
		"restocked set*1; return CUP*2 LID*1":     "SET*1",
		"return CUP*2 LID*1; restocked set*1":     "CUP*2 LID*1",
		"return set*1; received set*2":            "SET*2",
		"restocked set*3; restocked! SET*2 BOX*1": "BOX*1 CUP*2 LID*1 SET*2",
		"undo set*1; restocked set*2":             "CUP*2 LID*1 SET*1",
	} {
		s := newKitShop("whole", "SET*2 CUP*10 LID*10")
		for step := range strings.SplitSeq("reserve set*3; ship; "+steps, "; ") {
			err := s.do(step, nil)
			if err != nil {
				t.Fatalf("%s: %s: %v", steps, step, err)
			}
		}
		if got := s.words(cameBack); got != want {
			t.Errorf("%s: %s came back, want %s", steps, got, want)
		}
	}
}

func TestAChannelCannotTakeBackWhatItNeverShipped(t *testing.T) {
	b := tenEach()
	b.play(t, paid(1, ""), left())

	result := b.Apply(Job{Command: backInAll(5, 0).unrecorded(), Scope: access.Scope{access.ByChannel: {"split"}}})

	if got := b.summary(result); got != "PERMISSION_DENIED 9/0 10/0 10/0" {
		t.Error(got)
	}
}
