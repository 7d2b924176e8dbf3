package follow

import (
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
)

const (
	january  = "booked_at < '2025-02-01'"
	february = "booked_at >= '2025-02-01' AND booked_at < '2025-03-01'"
)

// trade buys 200 mugs at 5.00 on average, sends 80 and sells 30 of those, all in January.
func (o *office) trade() *office {
	o.on("01-02").buy("po-1", "MUG", 100, 400, "sz")
	o.on("01-03").buy("po-2", "MUG", 100, 600, "sz")
	o.on("01-04").load("tr-1", "MUG", 80, "sz", "la")
	o.on("01-20").unload("tr-1", "MUG", 80, "la")
	o.on("01-25").sell("order-1", "MUG", 30, "la")
	return o
}

func TestALateBillReachesWhatIsOnHandMovedOnAndSold(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	o.on("01-26").load("tr-2", "MUG", 10, "la", "ny")
	o.want("warehouse_id = 'la'", "40=20000")

	o.charge("tr-1", "freight", 16000, 0)

	o.want("warehouse_id = 'la'", "40=28000")
	o.want("warehouse_id = 'ny'", "10=7000")
	o.want("kind = 'sold' AND "+january, "-30=-21000")

	o.charge("tr-1", "freight", 0, 0)

	o.want("kind = 'sold'", "-30=-15000")
	o.wantSameAfterRebuild()
}

func TestWhatIsLearntAfterAClosingIsBookedInTheOpenMonthUntilThatIsReopened(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	ok(t, o.closeMonth("2025-01"))

	o.charge("tr-1", "freight", 16000, 0)
	o.on("01-28").sell("order-2", "MUG", 5, "la")

	o.want(january+" AND warehouse_id = 'la'", "50=25000")
	o.want(february+" AND kind = 'charged'", "0=16000")
	o.want(february+" AND kind = 'sold'", "-5=-9500")
	o.wantSameAfterRebuild()

	ok(t, o.closeMonth("2025-02"))
	o.charge("tr-1", "duty", 8000, 0)

	o.want(february+" AND kind = 'charged'", "0=16000")
	o.want("booked_at > '2025-03-01' AND kind = 'charged'", "0=8000")

	ok(t, o.reopenMonth("2025-02"))

	o.want(january+" AND warehouse_id = 'la'", "50=25000")
	o.want(february+" AND kind = 'charged'", "0=24000")
	o.wantSameAfterRebuild()

	ok(t, o.reopenMonth("2025-01"))

	o.want(january+" AND warehouse_id = 'la'", "45=36000")
	late := o.rows("SELECT sku FROM postings WHERE booked_at <> occurred_at UNION ALL SELECT sku FROM entries WHERE booked_at <> occurred_at")
	if len(late) > 0 {
		t.Errorf("%d rows are still booked late", len(late))
	}
	o.wantSameAfterRebuild()
}

func TestARepeatOfAClosingOrReopeningRecordsNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	before := len(o.records)

	ok(t, o.reopenMonth("2025-01"))
	ok(t, o.closeMonth("2025-03"))
	ok(t, o.closeMonth("2025-03"))
	ok(t, o.closeMonth("2025-01"))
	ok(t, o.reopenMonth("2025-03"))
	ok(t, o.reopenMonth("2025-04"))
	wantError(t, o.closeMonth(time.Now().UTC().AddDate(0, 0, 1).Format("2006-01")), "has not ended in UTC")

	progress := o.catchUp()
	if len(o.records) != before+2 || !progress.Closing.Until.Equal(date("03-01")) {
		t.Errorf("%d closings leave the books closed until %s", len(o.records)-before, progress.Closing.Until)
	}
}

func TestAClosingWhoseAnswerWasLostStandsAsItWasAskedFor(t *testing.T) {
	t.Parallel()
	for name, isReadPast := range map[string]bool{"it lands at once": false, "it lands after more was read": true} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t).trade()
			o.holdsClosings = true
			wantError(t, o.closeMonth("2025-01"), "may have taken effect")
			created := o.created()

			if isReadPast {
				o.on("01-28").sell("order-2", "MUG", 5, "la")
				o.want(january+" AND kind = 'sold'", "-35=-17500")
				o.recordClosing(o.late)
			} else {
				o.recordClosing(o.late)
				o.on("01-28").sell("order-2", "MUG", 5, "la")
			}

			o.want(january+" AND kind = 'sold'", "-30=-15000")
			o.want(february+" AND kind = 'sold'", "-5=-2500")
			if wasRebuilt := o.created() != created; wasRebuilt != isReadPast {
				t.Errorf("rebuilt: %t", wasRebuilt)
			}
		})
	}
}

func TestAZoneThatContradictsClosedMonthsIsRefusedUntilTheyAreAllReopened(t *testing.T) {
	t.Parallel()
	shanghai, err := time.LoadLocation("Asia/Shanghai")
	ok(t, err)
	o := newOffice(t).trade()
	ok(t, o.closeMonth("2025-02"))

	o = o.restart(books.Settings{Currency: "USD", Zone: shanghai})

	wantError(t, o.await(), "--reporting-timezone is Asia/Shanghai, but months were closed in UTC")
	wantError(t, o.closeMonth("2025-03"), "--reporting-timezone")
	wantError(t, o.reopenMonth("2025-02"), "reopen 2025-01")
	if zone := o.rows("SELECT time_zone FROM progress"); !slices.Equal(zone, []string{"(UTC)"}) {
		t.Errorf("the views go by %s", zone)
	}

	ok(t, o.reopenMonth("2025-01"))
	ok(t, o.closeMonth("2025-01"))

	progress := o.catchUp()
	if progress.TimeZone != "Asia/Shanghai" || !progress.Closing.Until.Equal(date("02-01").Add(-8*time.Hour)) {
		t.Errorf("closed until %s in %s", progress.Closing.Until, progress.TimeZone)
	}
	o.wantSameAfterRebuild()
}
