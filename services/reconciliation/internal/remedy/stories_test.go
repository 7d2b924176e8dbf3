package remedy

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Whatever people decide and whichever steps fail or are cut short, no compensation is stuck, no
// stock stays frozen, and the buyer has paid for the mugs that are left, or a finding is open.
func TestRandomStoriesEndFairly(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		d := newDesk(t)
		pay(3000)(d)
		fallShort(d)

		for range 12 {
			randomMove(random)(d)
		}
		seeThrough(d)

		if fault := d.fault(); fault != "" {
			t.Fatalf("seed %d: %s after %s: %s", seed, fault, strings.Join(d.calls, ", "), d.ticket().Summary)
		}
	}
}

func randomMove(random *rand.Rand) move {
	outside := []Step{FreezeOrder, CancelOrder, RemoveLines, UnfreezeOrder, PayRefund, GiveCoupon}
	steps := append([]Step{FreezeStock, ReleaseStock, UnfreezeStock}, outside...)
	fallShortAgain := func(d *desk) {
		if len(d.goods.Holds) > 0 {
			fallShort(d)
		}
	}
	moves := []move{
		approve, approve, dismiss, restock, resume, resume, automatic, fallShortAgain, fallShortAgain, dueIn(time.Hour), stockIsNoLongerDue,
		choose(Refund), choose(PartialShipment), choose(PartialShipment), choose(LateShipment), choose(Exchange),
		refuses(outside[random.IntN(len(outside))]), refuses(outside[random.IntN(len(outside))]),
		pauseAt(steps[random.IntN(len(steps))]), pauseAt(steps[random.IntN(len(steps))]),
	}
	if random.IntN(40) == 0 {
		return cancel
	}
	return moves[random.IntN(len(moves))]
}

// seeThrough has the other systems recover, and a person approve all that is asked.
func seeThrough(d *desk) {
	resume(d)
	for tries := 0; d.ticket().Compensation.Live() && tries < 5; tries++ {
		if d.ticket().Compensation.waitsForStock() {
			restock(d)
		} else {
			approve(d)
		}
	}
}

// fault names what is wrong at the end of a story.
func (d *desk) fault() string {
	var coupons int
	for _, t := range d.tickets {
		frozen := slices.Contains(t.Steps(EntryStepDone), FreezeStock) && !slices.Contains(t.Steps(EntryStepDone), UnfreezeStock)
		switch {
		case t.Compensation.Live():
			return fmt.Sprint("ticket ", t.ID, " is stuck in ", t.Compensation.State)
		case frozen && len(d.goods.Holds) > 0:
			return fmt.Sprint("ticket ", t.ID, " left its stock frozen")
		case t.Compensation.Payout.Coupon.Amount > 0:
			coupons++
		}
	}
	var booked, paid int64
	for _, r := range d.order.Refunds() {
		booked += r.Money.Amount
		if r.State == order.RefundPaid {
			paid += r.Money.Amount
		}
	}
	lost := 3000 - 1000*unitsOf(d.goods.Holds)
	replaced := slices.ContainsFunc(d.order.Losses, func(l order.Loss) bool { return l.State == order.LossReplaced })
	switch {
	case coupons > 1:
		return "it had two coupons"
	case booked > lost:
		return fmt.Sprint(booked, " was booked for a loss of ", lost)
	case paid < lost && !replaced && d.order.Raised[finding.RefundMissing] == "":
		return fmt.Sprint(paid, " was paid for a loss of ", lost, ", with no finding")
	default:
		return ""
	}
}
