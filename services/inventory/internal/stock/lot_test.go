package stock

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A story starts on 1 June 2026, and its commands are a minute apart.
var expiries = map[lot.ID]lot.Date{"OLD": "2026-05-31", "SOON": "2026-06-20", "LATE": "2027-01-01"}

func minute(n int) time.Time { return time.Date(2026, 6, 1, 0, n, 0, 0, time.UTC) }

func label(id lot.ID) lot.Label { return lot.Label{Lot: id, Expiry: expiries[id]} }

func gains(id lot.ID, delta int64) Adjust { return Adjust{Row: eastA, Delta: delta, Label: label(id)} }

func lineOf(id lot.ID, quantity int64) PartialLine {
	line := from("", quantity)
	line.Label = label(id)
	return line
}

func recalls(id lot.ID) BlockLot { return BlockLot{NamedLot: NamedLot{"A", id}, Blocked: true} }
func clears(id lot.ID) BlockLot  { return BlockLot{NamedLot: NamedLot{"A", id}} }

func regrades(quantity int64, from, to Grade, id lot.ID) Regrade {
	return Regrade{Row: eastA, Quantity: quantity, From: from, To: to, Lot: id}
}

func carries(from, to Place, quantity int64, id lot.ID) MoveStock {
	item := MoveItem{Item: sku.Item{SKU: "A", Quantity: quantity}, Label: label(id)}
	return MoveStock{Transfer: "t", Moves: []Move{{From: from, To: to, Items: []MoveItem{item}}}}
}

// lotsOfA is the last answer, each warehouse's lots as sellable/blocked/set aside/damaged/incoming
// without the zeros at the end, and the lots that the order got. A ? marks an assumption.
func (b *Book) lotsOfA(last Result) string {
	text := []string{string(verdictOf(last))}
	for _, warehouse := range warehouses {
		row := b.rows[RowKey{warehouse, "A"}]
		for _, id := range append(row.lotIDs(), "") {
			l := row.lot(id)
			figures := fmt.Sprintf("%d/%d/%d/%d/%d", l.Physical, l.Blocked, l.SetAside, l.Damaged, l.Incoming)
			for strings.HasSuffix(figures, "/0") {
				figures = strings.TrimSuffix(figures, "/0")
			}
			if figures != "0" {
				text = append(text, strings.TrimSuffix(fmt.Sprintf("%s=%s@%s", id, figures, warehouse), "@east"))
			}
		}
		if row.Shortfall > 0 {
			text = append(text, fmt.Sprint("short ", row.Shortfall))
		}
	}
	if r := b.Reservations[theOrder]; r != nil {
		for _, a := range r.Allocations {
			for _, share := range a.Lots {
				text = append(text, fmt.Sprintf("got %d %s%s", share.Quantity, share.Lot, map[bool]string{true: "?"}[share.Assumed]))
			}
		}
	}
	return strings.Join(text, ", ")
}

type lotStory struct {
	story []Command
	want  string
}

// tellLotStories starts each with 5 of LATE and 5 of SOON in east, at minutes 1 and 2.
func tellLotStories(t *testing.T, stories map[string]lotStory) {
	for name, c := range stories {
		t.Run(name, func(t *testing.T) {
			b := twoWarehouses()
			b.play(t, gains("LATE", 5), gains("SOON", 5))
			got := b.lotsOfA(b.play(t, c.story...)) + b.lotProblem()
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func story(commands ...Command) []Command { return commands }

func TestLotsOfAnOrder(t *testing.T) {
	order := paid(3, "east")
	leftAt := func(at time.Time) Ship {
		ship := left()
		ship.OccurredAt = at
		return ship
	}
	back := func(lines ...PartialLine) Return { return Return{Order: theOrder, Good: lines} }
	inspect := Return{Order: theOrder, AwaitInspection: true}
	tellLotStories(t, map[string]lotStory{
		"the first to expire goes first":  {story(paid(7, ""), ships()), "OK, LATE=3, got 5 SOON?, got 2 LATE?"},
		"units with no date or lot last":  {story(gains("", 2), gains("UNDATED", 2), paid(13, ""), ships()), "OK, =1, got 5 SOON?, got 5 LATE?, got 2 UNDATED?"},
		"a named lot is taken":            {story(order, ships(lineOf("LATE", 1), lineOf("", 2))), "OK, LATE=4, SOON=3, got 1 LATE, got 2 SOON?"},
		"in any letter case":              {story(order, ships(lineOf("late", 3))), "OK, LATE=2, SOON=5, got 3 LATE"},
		"it may be of units with no lot":  {story(gains("", 3), order, ships(lineOf("NEW", 3))), "OK, LATE=5, SOON=5, got 3 NEW"},
		"but not of other lots":           {story(order, ships(lineOf("NEW", 3))), "INSUFFICIENT_STOCK, LATE=5, SOON=5"},
		"unless it has left":              {story(order, left(lineOf("NEW", 3))), "OK, LATE=5, SOON=2, got 3 NEW"},
		"a recalled lot is passed over":   {story(order, recalls("SOON"), ships()), "OK, LATE=2, SOON=0/5, got 3 LATE?"},
		"and is refused by name":          {story(order, recalls("SOON"), ships(lineOf("SOON", 3))), "LOT_BLOCKED, LATE=5, SOON=0/5"},
		"if it has left, it is recorded":  {story(order, recalls("SOON"), left(lineOf("SOON", 3))), "OK, LATE=5, SOON=0/2, got 3 SOON"},
		"it left before the recall":       {story(order, recalls("SOON"), leftAt(minute(3))), "OK, LATE=5, SOON=0/2, got 3 SOON?"},
		"nothing else could have left":    {story(order, recalls("SOON"), recalls("LATE"), left()), "OK, LATE=0/5, SOON=0/2, got 3 SOON?"},
		"a total corrects an assumption":  {story(order, left(), leftInAll(lineOf("LATE", 3))), "OK, LATE=2, SOON=5, got 3 LATE"},
		"or bears it out":                 {story(order, left(), leftInAll(lineOf("SOON", 2), lineOf("", 1))), "OK, LATE=5, SOON=2, got 2 SOON, got 1 SOON?"},
		"and adds to it":                  {story(order, left(from("", 1)), leftInAll(lineOf("LATE", 2), lineOf("SOON", 1))), "OK, LATE=3, SOON=4, got 2 LATE, got 1 SOON"},
		"one with no lot changes nothing": {story(order, left(lineOf("LATE", 3)), leftInAll(from("", 3))), "OK, LATE=2, SOON=5, got 3 LATE"},
		"the correction is of a recall":   {story(order, left(), recalls("LATE"), leftInAll(lineOf("LATE", 3))), "OK, LATE=0/2, SOON=5, got 3 LATE"},
		"a count of the lots had seen it": {story(order, left(), countsLots(7, "LATE", 2, "SOON", 5), leftInAll(lineOf("LATE", 3))), "OK, LATE=2, SOON=5, got 3 LATE"},
		"it left another warehouse":       {story(counted("west", 3), order, left(), leftInAll(from("west", 3))), "OK, LATE=5, SOON=5"},
		"a return is of what it got":      {story(order, ships(lineOf("LATE", 3)), back(from("", 2))), "OK, LATE=4, SOON=5, got 3 LATE"},
		"or of what it says":              {story(paid(7, ""), ships(), back(lineOf("LATE", 2)), back()), "OK, LATE=5, SOON=5, got 5 SOON?, got 2 LATE?"},
		"but not of a mistyped lot":       {story(order, ships(), recalls("SOON"), back(lineOf("S00N", 1))), "INVALID_ARGUMENT, LATE=5, SOON=0/2, got 3 SOON?"},
		"unless it awaits inspection":     {story(order, ships(), Return{Order: theOrder, Good: []PartialLine{lineOf("NEW", 1)}, AwaitInspection: true}), "OK, LATE=5, NEW=0/0/1, SOON=2, got 3 SOON?"},
		"or some had no lot":              {story(gains("", 1), paid(11, ""), ships(), back(lineOf("NEW", 1))), "OK, NEW=1, got 5 SOON?, got 5 LATE?"},
		"a recalled return is blocked":    {story(paid(5, ""), ships(), recalls("SOON"), back()), "OK, LATE=5, SOON=0/5, got 5 SOON?"},
		"it may await inspection":         {story(order, ships(), inspect), "OK, LATE=5, SOON=2/0/3, got 3 SOON?"},
		"which outlasts a recall":         {story(order, ships(), inspect, recalls("SOON"), clears("SOON")), "OK, LATE=5, SOON=2/0/3, got 3 SOON?"},
	})
}

func TestStoppingALot(t *testing.T) {
	corrects := func(id lot.ID, date lot.Date) CorrectExpiry {
		return CorrectExpiry{NamedLot: NamedLot{"A", id}, Expiry: date}
	}
	dated := func(id lot.ID, date lot.Date) Adjust {
		return Adjust{Row: eastA, Delta: 1, Label: lot.Label{Lot: id, Expiry: date}}
	}
	inWest := Adjust{Row: RowKey{"west", "A"}, Delta: 2, Label: label("soon")}
	tellLotStories(t, map[string]lotStory{
		"an expired lot arrives blocked":   {story(gains("OLD", 2)), "OK, LATE=5, OLD=0/2, SOON=5"},
		"its last day is still good":       {story(dated("NEW", "2026-06-01")), "OK, LATE=5, NEW=1, SOON=5"},
		"a recall reaches each warehouse":  {story(inWest, recalls("Soon")), "OK, LATE=5, SOON=0/5, SOON=0/2@west"},
		"and later arrivals":               {story(recalls("NEW"), gains("NEW", 2)), "OK, LATE=5, NEW=0/2, SOON=5"},
		"it makes a shortfall":             {story(paid(8, ""), recalls("SOON")), "OK, LATE=5, SOON=0/5, short 3"},
		"which undoing it cures":           {story(paid(8, ""), recalls("SOON"), clears("SOON")), "OK, LATE=5, SOON=5"},
		"an expired lot stays blocked":     {story(gains("OLD", 2), recalls("OLD"), clears("OLD")), "OK, LATE=5, OLD=0/2, SOON=5"},
		"an unknown one cannot be cleared": {story(clears("NEW")), "NOT_FOUND, LATE=5, SOON=5"},
		"a lot has one date":               {story(dated("LATE", "2027-01-02")), "LOT_CONFLICT, LATE=5, SOON=5"},
		"which may come later":             {story(gains("NEW", 2), dated("NEW", "2026-01-01")), "OK, LATE=5, NEW=0/3, SOON=5"},
		"or be put right":                  {story(gains("OLD", 2), corrects("OLD", "2028-05-31"), corrects("SOON", "2025-06-20")), "OK, LATE=5, OLD=2, SOON=0/5"},
		"a loss takes no lot first":        {story(gains("", 1), gains("", -2)), "OK, LATE=5, SOON=4"},
		"a blocked lot can be lost":        {story(paid(5, ""), recalls("SOON"), gains("SOON", -4)), "OK, LATE=5, SOON=0/1"},
		"not more than there is of it":     {story(gains("SOON", -6)), "INSUFFICIENT_STOCK, LATE=5, SOON=5"},
	})
}

func TestALotExpiresAtItsWarehousesMidnight(t *testing.T) {
	for _, c := range []struct {
		zone string
		days int
		now  string
		want LotState
	}{
		{"Asia/Shanghai", 0, "2026-06-20T15:59:59Z", LotSellable},
		{"Asia/Shanghai", 0, "2026-06-20T16:00:00Z", LotExpired},
		{"America/Los_Angeles", 0, "2026-06-21T06:59:59Z", LotSellable},
		{"America/Los_Angeles", 0, "2026-06-21T07:00:00Z", LotExpired},
		{"UTC", 10, "2026-06-10T23:59:59Z", LotSellable},
		{"UTC", 10, "2026-06-11T00:00:00Z", LotNearExpiry},
	} {
		b := twoWarehouses()
		b.play(t, gains("SOON", 5), paid(2, ""))
		b.Warehouses["east"] = Warehouse{ID: "east", TimeZone: c.zone, MinShelfLifeDays: c.days}
		b.Now, _ = time.Parse(time.RFC3339, c.now)
		result := b.Apply(Job{Command: ReviewLots{Row: eastA}})

		got, want := b.lotsOfA(result), "OK, SOON=0/5, short 2"
		if c.want == LotSellable {
			want = "OK, SOON=5"
		}
		state := b.Lots[KeyOfLot("A", "SOON")].State(b.Warehouses["east"].ShelfLife(b.Now))
		if got != want || state != c.want {
			t.Errorf("%+v: %s, %s", c, state, got)
		}
	}
}

// countsLots is a count of the whole row, with two lots.
func countsLots(total int64, first lot.ID, ofFirst int64, second lot.ID, ofSecond int64) Count {
	return Count{Row: eastA, Counted: total, Lots: []CountedLot{{label(first), ofFirst}, {label(second), ofSecond}}}
}

func TestCountingLots(t *testing.T) {
	at := func(c Count, n int) Count {
		c.At = minute(n)
		return c
	}
	untimed := func(c Count) Count {
		c.Opening = true
		return c
	}
	only := func(id lot.ID, quantity int64) Count { return Count{Row: eastA, Counted: quantity, Label: label(id)} }
	total := func(quantity int64) Count { return counted("east", quantity) }
	late := func(id lot.ID, delta int64) Adjust {
		adjust := gains(id, delta)
		adjust.OccurredAt = minute(2)
		return adjust
	}
	order := paid(3, "east")
	aside := func(id lot.ID) Regrade { return regrades(2, GradeSellable, GradeBlocked, id) }
	passes := regrades(2, GradeBlocked, GradeSellable, "")
	tellLotStories(t, map[string]lotStory{
		"a total may have set-aside units":    {story(aside("LATE"), total(10)), "OK, LATE=3/0/2, SOON=5"},
		"so may a lot":                        {story(aside("LATE"), only("LATE", 5)), "OK, LATE=3/0/2, SOON=5"},
		"but not those of another":            {story(aside("LATE"), countsLots(12, "LATE", 4, "SOON", 8)), "OK, LATE=3/0/2, SOON=8"},
		"unless they have none":               {story(gains("", 2), aside(""), countsLots(13, "LATE", 8, "SOON", 5)), "OK, LATE=6, SOON=5, =0/0/2"},
		"they may be left out":                {story(aside("LATE"), countsLots(7, "LATE", 2, "SOON", 5)), "OK, LATE=2/0/2, SOON=5"},
		"or have passed since":                {story(aside("LATE"), passes, at(countsLots(10, "LATE", 5, "SOON", 5), 3)), "OK, LATE=5, SOON=5"},
		"also with no lot":                    {story(gains("", 2), aside(""), passes, at(total(12), 4)), "OK, LATE=5, SOON=5, =2"},
		"later ones hide no gain":             {story(aside("LATE"), at(total(11), 2)), "OK, LATE=3/0/2, SOON=5, =1"},
		"a lot that is not listed is gone":    {story(countsLots(9, "LATE", 4, "NEW", 3)), "OK, LATE=4, NEW=3, =2"},
		"one lot leaves the others alone":     {story(only("SOON", 2)), "OK, LATE=5, SOON=2"},
		"it gains units with no lot first":    {story(gains("", 4), only("NEW", 3)), "OK, LATE=5, NEW=3, SOON=5, =1"},
		"what left since is taken off":        {story(order, ships(), at(countsLots(12, "LATE", 6, "SOON", 6), 3)), "OK, LATE=6, SOON=3, got 3 SOON?"},
		"from other lots if need be":          {story(order, ships(), at(countsLots(10, "LATE", 9, "SOON", 1), 3)), "OK, LATE=7, got 3 SOON?"},
		"a count of one lot has seen its own": {story(only("SOON", 4), late("SOON", -1), late("LATE", -1)), "OK, LATE=4, SOON=4"},
		"an older count is stale":             {story(only("SOON", 4), at(total(9), 2)), "STALE_COUNT, LATE=5, SOON=4"},
		"but not one of another lot":          {story(only("SOON", 4), at(only("LATE", 3), 2)), "OK, LATE=3, SOON=4"},
		"a late receipt names what was found": {story(total(13), late("NEW", 3)), "OK, LATE=5, NEW=3, SOON=5"},
		"a blocked lot stays blocked":         {story(recalls("SOON"), countsLots(11, "LATE", 5, "SOON", 6)), "OK, LATE=5, SOON=0/6"},
		"also if it was counted before":       {story(recalls("SOON"), at(countsLots(9, "LATE", 5, "SOON", 4), 2)), "OK, LATE=5, SOON=0/4"},
		"a total may have blocked units":      {story(recalls("SOON"), total(10)), "OK, LATE=5, SOON=0/5"},
		"or leave them out":                   {story(recalls("SOON"), total(4)), "OK, LATE=4, SOON=0/5"},
		"or find more":                        {story(recalls("SOON"), total(12)), "OK, LATE=5, SOON=0/5, =2"},
		"a cleared lot is not added twice":    {story(recalls("SOON"), clears("SOON"), at(total(10), 3)), "OK, LATE=5, SOON=5"},
		"a platform cannot bring it back":     {story(recalls("SOON"), Count{Row: eastA, Counted: 10, LeftToSell: true}), "OK, LATE=5, SOON=0/5"},
		"with no time it may name lots":       {story(gains("", 3), untimed(Count{Row: eastA, Counted: 13, Lots: []CountedLot{{label("LATE"), 5}, {label("SOON"), 8}}})), "OK, LATE=5, SOON=8"},
		"but not change them":                 {story(untimed(countsLots(10, "LATE", 4, "SOON", 6))), "TIME_NEEDED, LATE=5, SOON=5"},
	})
}

func TestLotsTravel(t *testing.T) {
	free, held, atSea, landed := Place{"east", Free}, Place{"east", Reserved}, Place{"west", InTransit}, Place{"west", Free}
	plan, load := carries(free, held, 6, ""), carries(held, atSea, 6, "")
	lostAndFound := carries(atSea, Place{"west", Lost}, 2, "")
	lostAndFound.Moves = append(lostAndFound.Moves, carries(atSea, landed, 4, "SOON").Moves...)
	bought := carries(Place{"west", Outside}, Place{"west", OnOrder}, 4, "")
	tellLotStories(t, map[string]lotStory{
		"the first to expire are loaded": {story(plan, load), "OK, LATE=4, LATE=0/0/0/0/1@west, SOON=0/0/0/0/5@west"},
		"and arrive as they are":         {story(plan, load, carries(atSea, landed, 6, "")), "OK, LATE=4, LATE=1@west, SOON=5@west"},
		"a packing list names others":    {story(plan, carries(held, atSea, 5, "LATE")), "OK, SOON=5, LATE=0/0/0/0/5@west"},
		"but no recalled lot":            {story(plan, recalls("LATE"), carries(held, atSea, 5, "LATE")), "LOT_BLOCKED, LATE=0/5, SOON=5, short 1"},
		"a scan puts the origin right":   {story(plan, load, carries(atSea, landed, 5, "LATE")), "OK, SOON=4, LATE=5@west, SOON=0/0/0/0/1@west"},
		"what was not found is lost":     {story(plan, load, lostAndFound), "OK, LATE=4, SOON=4@west"},
		"a recall reaches goods at sea":  {story(plan, load, recalls("SOON"), carries(atSea, landed, 6, "")), "OK, LATE=4, LATE=1@west, SOON=0/5@west"},
		"and the pre-orders for them":    {story(plan, load, preOrders("p", 10), recalls("SOON")), "OK, LATE=4, LATE=0/0/0/0/1@west, SOON=0/0/0/0/5@west, short 5"},
		"a receipt names what is bought": {story(bought, carries(Place{"west", OnOrder}, landed, 3, "NEW")), "OK, LATE=5, SOON=5, NEW=3@west, =0/0/0/0/1@west"},
	})
}

func TestRegrading(t *testing.T) {
	breaks, aside := regrades(3, GradeSellable, GradeDamaged, ""), regrades(3, GradeSellable, GradeBlocked, "LATE")
	breaksAnyway := breaks
	breaksAnyway.AcceptShortfall = true
	passes := regrades(3, GradeBlocked, GradeSellable, "")
	earlier := func(c Regrade) Regrade {
		c.OccurredAt = minute(3)
		return c
	}
	tellLotStories(t, map[string]lotStory{
		"a count has seen units break":      {story(countsLots(7, "LATE", 5, "SOON", 2), earlier(regrades(3, GradeSellable, GradeDamaged, "SOON"))), "OK, LATE=5, SOON=2/0/0/3"},
		"but not being set aside":           {story(counted("east", 10), earlier(aside)), "OK, LATE=2/0/3, SOON=5"},
		"nor pass inspection":               {story(aside, counted("east", 10), earlier(passes)), "OK, LATE=5, SOON=5"},
		"damaged units keep their lot":      {story(breaks), "OK, LATE=5, SOON=2/0/0/3"},
		"they can be scrapped":              {story(breaks, regrades(2, GradeDamaged, GradeScrapped, "")), "OK, LATE=5, SOON=2/0/0/1"},
		"or repaired, for a short order":    {story(paid(9, ""), breaksAnyway, regrades(1, GradeDamaged, GradeSellable, "")), "OK, LATE=5, SOON=3/0/0/2, short 1"},
		"no more than there are":            {story(breaks, regrades(4, GradeDamaged, GradeScrapped, "")), "INSUFFICIENT_STOCK, LATE=5, SOON=2/0/0/3"},
		"reserved units are not taken":      {story(paid(9, ""), breaks), "INSUFFICIENT_STOCK, LATE=5, SOON=5"},
		"what is set aside goes first":      {story(aside, recalls("SOON"), regrades(4, GradeBlocked, GradeScrapped, "")), "OK, LATE=2, SOON=0/4"},
		"a recalled lot cannot be sellable": {story(aside, recalls("LATE"), regrades(1, GradeBlocked, GradeSellable, "LATE")), "LOT_BLOCKED, LATE=0/2/3, SOON=5"},
		"not even unnamed":                  {story(recalls("LATE"), regrades(1, GradeBlocked, GradeSellable, "")), "INSUFFICIENT_STOCK, LATE=0/5, SOON=5"},
		"scrap does not come back":          {story(regrades(1, GradeScrapped, GradeSellable, "")), "INVALID_ARGUMENT, LATE=5, SOON=5"},
	})
}

func TestARowHasABoundedNumberOfLots(t *testing.T) {
	b := twoWarehouses()
	full := Count{Row: eastA, Counted: maxRowLots}
	for i := range maxRowLots {
		full.Lots = append(full.Lots, CountedLot{label(lot.ID(fmt.Sprint(i))), 1})
	}
	got := verdictOf(b.play(t, full, gains("7", 1), gains("ONE MORE", 1)))
	if got != "INVALID_ARGUMENT" {
		t.Errorf("one lot too many is %s", got)
	}
}
