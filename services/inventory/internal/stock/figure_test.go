package stock

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	eastA = RowKey{"east", "A"}
	// figureTime is an hour before the first command of a test.
	figureTime = twoWarehouses().Now.Add(-time.Hour)
	earlier    = figureTime.Add(-time.Hour)
	later      = figureTime.Add(time.Minute)
)

func shows(figure int64) Count {
	return Count{Row: eastA, Counted: figure, At: figureTime, LeftToSell: true}
}

func opening(quantity int64) Count { return Count{Row: eastA, Counted: quantity, Opening: true} }

func sold(id OrderID, quantity int64, placed time.Time) *Reserve {
	c := paid(quantity, "")
	c.Order.ID, c.OrderTime, c.AcceptShortfall = id, placed, true
	return c
}

func soldAndGone(quantity int64, placed, since, by time.Time) *Reserve {
	c := sold("1", quantity, placed)
	c.Shipped = &Ship{Order: c.Order, AlreadyShipped: true, OccurredAfter: since, OccurredAt: by}
	return c
}

func TestWhatACountOrAFigureLeaves(t *testing.T) {
	shelfHad := func(quantity int64, at time.Time) Count { return Count{Row: eastA, Counted: quantity, At: at} }
	leftAt := func(at time.Time) Ship { return Ship{Order: theOrder, AlreadyShipped: true, OccurredAt: at} }
	var never time.Time
	soldBetween := func(from, by time.Time) *Reserve {
		c := sold("1", 3, from)
		c.PlacedBy = by
		return c
	}
	wasOpen := func(from, to time.Time) Release {
		return Release{Order: theOrder, Unreserved: &Unreserved{Demand: []sku.Item{{SKU: "A", Quantity: 2}}, Placed: from, Cancelled: to}}
	}

	for name, c := range map[string]struct {
		commands []Command
		// want is physical/reserved, or the refusal.
		want string
	}{
		"a first count needs no time":         {[]Command{opening(10)}, "10/0"},
		"nor beside orders":                   {[]Command{sold("1", 3, earlier), opening(10)}, "10/3"},
		"a second count does":                 {[]Command{opening(10), opening(9)}, "time needed"},
		"and so does one after a movement":    {[]Command{Adjust{Row: eastA, Delta: 2}, opening(10)}, "time needed"},
		"unless it agrees":                    {[]Command{Adjust{Row: eastA, Delta: 2}, opening(2)}, "2/0"},
		"figure, then its open order":         {[]Command{shows(4), sold("1", 6, earlier)}, "10/6"},
		"open order, then the figure":         {[]Command{sold("1", 6, earlier), shows(4)}, "10/6"},
		"figure, then a later sale":           {[]Command{shows(4), sold("1", 6, later)}, "4/6"},
		"later sale, then the figure":         {[]Command{sold("1", 6, later), shows(4)}, "4/6"},
		"sold out, with open orders":          {[]Command{shows(0), sold("1", 2, earlier)}, "2/2"},
		"oversold, then its orders":           {[]Command{shows(-2), sold("1", 1, earlier), sold("2", 4, earlier)}, "3/5"},
		"orders, then the oversold figure":    {[]Command{sold("1", 1, earlier), shows(-2), sold("2", 4, earlier)}, "3/5"},
		"an order that had left before it":    {[]Command{shows(4), soldAndGone(6, earlier, never, earlier)}, "4/0"},
		"an order that has left since":        {[]Command{shows(4), soldAndGone(6, earlier, never, later)}, "4/0"},
		"whenever it left":                    {[]Command{shows(4), soldAndGone(6, earlier, earlier, never)}, "4/0"},
		"a parcel that is reported late":      {[]Command{sold("1", 6, earlier), shows(4), leftAt(earlier)}, "4/0"},
		"a cancellation since":                {[]Command{sold("1", 6, earlier), Release{Order: theOrder}, shows(4)}, "10/0"},
		"a figure that agrees with the books": {[]Command{shelfHad(10, earlier), sold("1", 6, earlier), shows(4), sold("2", 1, earlier)}, "10/7"},
		"0 does not cure a shortfall":         {[]Command{shelfHad(3, earlier), sold("1", 5, earlier), shows(0)}, "3/5"},
		"a shelf count ends a figure":         {[]Command{shows(4), shelfHad(10, later), sold("1", 6, earlier)}, "10/6"},
		"a sale with no time":                 {[]Command{shows(4), soldBetween(never, later)}, "time needed"},
		"a sale of the figure's day":          {[]Command{shows(4), soldBetween(earlier, later)}, "time needed"},
		"a sale that is known to be older":    {[]Command{shows(4), soldBetween(never, earlier)}, "7/3"},
		"a shelf count needs no such time":    {[]Command{shelfHad(4, figureTime), soldBetween(never, later)}, "4/3"},
		"first seen as cancelled since":       {[]Command{shows(4), wasOpen(earlier, later), wasOpen(earlier, later)}, "6/0"},
		"cancelled before the figure":         {[]Command{shows(4), wasOpen(earlier, earlier)}, "4/0"},
		"placed and cancelled since":          {[]Command{shows(4), wasOpen(later, later)}, "4/0"},
		"cancelled since a shelf count":       {[]Command{shelfHad(4, figureTime), wasOpen(earlier, later)}, "4/0"},
		"gone before the count":               {[]Command{shelfHad(1, later), soldAndGone(6, earlier, earlier, figureTime)}, "1/0"},
		"gone after the count":                {[]Command{shelfHad(9, earlier), soldAndGone(6, later, later, never)}, "3/0"},
		"gone around the count":               {[]Command{shelfHad(9, figureTime), soldAndGone(6, earlier, earlier, later)}, "time needed"},
	} {
		t.Run(name, func(t *testing.T) {
			b := twoWarehouses()

			result := b.play(t, c.commands...)

			got := fmt.Sprintf("%d/%d", b.Row(eastA).Physical, b.Row(eastA).Reserved)
			_, hasHistory := errors.AsType[*HistoryError](result.Err)
			_, unclear := errors.AsType[*UnclearShipmentError](result.Err)
			_, unplaced := errors.AsType[*UnclearSaleError](result.Err)
			if hasHistory || unclear || unplaced {
				got = "time needed"
			} else if result.Err != nil {
				t.Fatal(result.Err)
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAFigureLetsNoNewOrderOversell(t *testing.T) {
	backdated := sold("1", 6, earlier)
	backdated.AcceptShortfall = false

	result := twoWarehouses().play(t, shows(4), backdated)

	if _, short := errors.AsType[*InsufficientError](result.Err); !short {
		t.Errorf("got %v", result.Err)
	}
}

func TestLinesThatAnOrderHasHadAreNotNew(t *testing.T) {
	b := tenEach()
	b.play(t, paid(1, ""))
	for i, step := range []struct{ lines, want int64 }{{2, 2}, {3, 3}, {1, 3}, {2, 3}, {4, 4}} {
		b.play(t, Amend{Order: theOrder, Lines: ofA(step.lines), SourceVersion: int64(i + 1), OnlyIfNew: true})

		if got := b.Row(eastA).Reserved; got != step.want {
			t.Errorf("after lines of %d: %d reserved, want %d", step.lines, got, step.want)
		}
	}
}
