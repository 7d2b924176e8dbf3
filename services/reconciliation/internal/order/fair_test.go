package order

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// article is a line as the shop knows it: what each unit costs, and what became of the units.
type article struct {
	name                 string
	parts                []sku.Item
	price, discount, tax float64
	// listed is how many the order system still shows. Shipped ones may be part of a pack or a kit.
	listed, cancelled       int64
	held, shipped, replaced float64
}

// sale is an independent model of one order: it knows the true price of every unit, and what really
// went back to the buyer. It tells the order only what an order system would.
type sale struct {
	*rand.Rand
	t        *testing.T
	seed     uint64
	order    *Order
	articles []*article
	// rebate is the rate of the discount on the whole order.
	rebate, postage, giftCard float64
	// isRound means that every share comes out in whole minor units.
	isRound, hidesRebate bool
	released             units
	net                  int64
	wasInDoubt, isOver   bool
	losses, doubts       int
}

func (s *sale) chance(percent int) bool { return s.IntN(100) < percent }

// amount is up to about a limit, and in an order that is not round, seldom a whole number.
func (s *sale) amount(limit int) float64 {
	if s.isRound {
		return float64(60 * s.IntN(limit/60+1))
	}
	return s.Float64() * float64(limit)
}

func whole(amount float64) int64 { return int64(math.Round(amount)) }

// bill is what the order system shows now.
func (s *sale) bill() (lines []Event) {
	discountable := s.giftCard
	for _, a := range s.articles {
		n := float64(a.listed)
		line := goods(a.listed, a.name, whole(n*a.price))
		line.Recipe = a.parts
		lines = append(lines, line, charge(Discount, whole(n*a.discount), a.name), charge(Tax, whole(n*a.tax), a.name))
		discountable += n * (a.price - a.discount)
	}
	lines = append(lines, charge(Postage, whole(s.postage), ""), charge(UnstockedGoods, whole(s.giftCard), ""))
	return append(lines, charge(Discount, whole(discountable*s.rebate), ""))
}

func totalOf(lines []Event) (total int64) {
	for _, line := range lines {
		if line.Kind == Discount {
			line.Money.Amount = -line.Money.Amount
		}
		total += line.Money.Amount
	}
	return total
}

// fair is what the buyer should be left paying.
func (s *sale) fair() (amount float64) {
	var parcels float64
	for _, a := range s.articles {
		got := a.held + a.shipped + a.replaced
		amount += got * ((a.price-a.discount)*(1-s.rebate) + a.tax)
		parcels += got
	}
	if parcels > 0 {
		amount += s.postage
	}
	return amount + s.giftCard*(1-s.rebate)
}

func (s *sale) add() {
	n := len(s.articles)
	a := &article{name: fmt.Sprint("SKU-", n), price: 600 + s.amount(9000), listed: 1 + s.Int64N(4)}
	switch a.parts = []sku.Item{{SKU: sku.Master(a.name), Quantity: 1}}; s.IntN(6) {
	case 0:
		a.name, a.parts[0].Quantity = fmt.Sprint("pack-", n), 6
	case 1: // which may share a SKU with the first line
		a.name, a.parts = fmt.Sprint("kit-", n), append(a.parts, sku.Item{SKU: []sku.Master{"LID", "SKU-0"}[s.IntN(min(2, n+1))], Quantity: 1})
	}
	if s.chance(30) {
		a.discount = s.amount(500)
	}
	if s.chance(40) {
		a.tax = s.amount(900)
	}
	if n > 0 && s.chance(10) {
		a.price, a.discount, a.tax = 0, 0, 0
	}
	a.held = float64(a.listed)
	s.articles = append(s.articles, a)
}

func newSale(t *testing.T, seed uint64) *sale {
	random := rand.New(rand.NewPCG(seed, 14))
	s := &sale{Rand: random, t: t, seed: seed, order: new(Order), released: units{}, isRound: random.IntN(3) > 0}
	for range 1 + s.IntN(4) {
		s.add()
	}
	if s.chance(50) {
		s.postage = math.Round(s.amount(2000))
	}
	if s.chance(15) {
		s.giftCard = math.Round(s.amount(20000))
	}
	if s.chance(40) {
		s.rebate, s.hidesRebate = float64(1+s.IntN(3))/10, s.chance(10)
	}
	s.report(nil)
	s.pay(totalOf(s.bill()))
	s.observe()
	return s
}

// report sends the lines that differ from an earlier bill, in any order.
func (s *sale) report(before []Event) {
	lines := s.bill()
	if s.hidesRebate {
		lines = lines[:len(lines)-1]
	}
	first, at := len(s.order.Events), s.order.now()
	for _, i := range s.Perm(len(lines)) {
		isSame := func(e Event) bool {
			return e.Line == lines[i].Line && e.Money == lines[i].Money && e.Quantity == lines[i].Quantity
		}
		if before == nil {
			s.order.then(lines[i])
		} else if !slices.ContainsFunc(before, isSame) {
			s.order.then(amended(lines[i]))
		}
	}
	apart := time.Duration(s.IntN(2)) * time.Millisecond
	for i := range s.order.Events[first:] {
		s.order.Events[first+i].Time = at.Add(time.Duration(i) * apart)
	}
}

func (s *sale) pay(amount int64) {
	if amount > 0 {
		s.order.then(paid(amount).with(func(e *Event) { e.Payment = fmt.Sprint("payment-", len(s.order.Events)) }))
		s.net += amount
	}
}

func (s *sale) refundByHand(amount int64) {
	if amount > 0 {
		s.order.then(refund(amount, fmt.Sprint("by-hand-", len(s.order.Events))))
		s.net -= amount
	}
}

// units is what inventory has of the articles. Half a kit is its first part.
func (s *sale) units(count func(*article) float64) units {
	total := units{}
	for _, a := range s.articles {
		total[a.parts[0].SKU] += int64(math.Ceil(count(a)*float64(a.parts[0].Quantity) - 1e-6))
		total.Add(a.parts[1:], int64(count(a)+1e-6))
	}
	return nonZero(total)
}

func (s *sale) coming() units { return s.units(func(a *article) float64 { return a.held + a.shipped }) }

func (s *sale) observe() {
	state := Confirmed
	if s.isOver {
		state = Released
	}
	s.order.reserved(state, s.coming(), maps.Clone(s.released))
}

// release takes units that inventory holds, and returns them as a loss.
func (s *sale) release(take func()) Loss {
	before := s.coming()
	take()
	loss := Loss{Ticket: int64(len(s.order.Losses) + 1), Units: without(before, s.coming()), Remaining: s.coming()}
	s.released.Add(loss.Units.Items(), 1)
	s.observe()
	return loss
}

func (s *sale) releaseAll() Loss {
	s.isOver = true
	return s.release(func() {
		for _, a := range s.articles {
			a.held = 0
		}
	})
}

// someHeld picks whole units that can go while the order goes on, if there are any.
func (s *sale) someHeld() (a *article, n int64) {
	var held float64
	for _, other := range s.articles {
		held += other.held
	}
	a = s.articles[s.IntN(len(s.articles))]
	if most := int64(min(a.held, held-1)); most > 0 {
		return a, 1 + s.Int64N(most)
	}
	return nil, 0
}

// takeOff has the order system report that some units are off the order.
func (s *sale) takeOff(a *article, n int64) {
	before := s.bill()
	a.listed -= n
	a.cancelled += n
	if s.chance(50) {
		s.order.then(cancel(a.name, a.cancelled))
	} else {
		s.report(before)
	}
}

// edit has the buyer add a line, or cancel some units, which the seller mostly refunds.
func (s *sale) edit() {
	before, fair := s.bill(), s.fair()
	if a, n := s.someHeld(); n > 0 && s.chance(70) {
		s.release(func() { a.held -= float64(n) })
		s.takeOff(a, n)
		if s.chance(90) {
			s.refundByHand(totalOf(before) - totalOf(s.bill()))
		}
		return
	}
	s.add()
	s.report(before)
	if s.fair() > fair {
		s.pay(totalOf(s.bill()) - totalOf(before))
	}
	s.observe()
}

func (s *sale) ship() {
	a := s.articles[s.IntN(len(s.articles))]
	n := float64(s.IntN(int(a.held) + 1))
	// Half a kit and a loose part would be a whole kit.
	sharesPart := len(a.parts) > 1 && a.parts[1].SKU != "LID"
	if pieces := float64(a.parts[0].Quantity) * float64(len(a.parts)); a.held-n >= 1 && pieces > 1 && !sharesPart && s.chance(40) {
		n += 1 / pieces
	}
	a.held, a.shipped = a.held-n, a.shipped+n
}

func (s *sale) holds() bool {
	return slices.ContainsFunc(s.articles, func(a *article) bool { return a.held > 1e-6 })
}

// lose takes some units or all that are held, and has a compensation see to them.
func (s *sale) lose() {
	fair := s.fair()
	var loss Loss
	obey := func() { s.order.then(cancel("", 0)) }
	a, n := s.someHeld()
	if n > 0 && s.chance(65) {
		loss = s.release(func() { a.held -= float64(n) })
		loss.Lines, obey = []Line{{Item: itemOf(a.name), Quantity: n}}, func() { s.takeOff(a, n) }
	} else {
		loss = s.releaseAll()
	}
	s.order.Lose(loss)
	if loss.Lines != nil && s.chance(5) {
		a.replaced += float64(n)
		s.order.LossOf(loss.Ticket).State = LossReplaced
		return
	}
	owed, reportsAt := s.order.Owed(loss), s.IntN(3)
	if reportsAt == 0 {
		obey()
		if after := s.order.Owed(loss); after.Total != owed.Total && s.isRound && owed.Doubt == "" {
			s.t.Errorf("seed %d: the order system's report made %+v of %+v", s.seed, after, owed)
		}
	}
	s.losses++
	if owed.Doubt != "" {
		s.wasInDoubt, owed.Total = true, usd(whole(fair-s.fair()))
		s.doubts++
	}
	s.refund(loss.Ticket, owed)
	if reportsAt == 1 {
		obey()
	}
}

func (s *sale) refund(ticket int64, owed Owed) {
	amount, key := owed.Total.Amount, fmt.Sprint("key-", ticket)
	s.order.LossOf(ticket).State = LossClosed
	if s.chance(8) { // the ticket is dismissed
		if s.chance(50) {
			s.refundByHand(amount)
		}
		return
	}
	if amount == 0 && owed.Doubt == "" {
		return
	}
	s.order.Book(ticket, Refund{Key: key, Money: owed.Total, Entered: owed.Doubt != "", Time: s.order.now()})
	booked := s.order.LossOf(ticket).Refund
	booked.State = []RefundState{RefundPaid, RefundPaid, RefundPaid, RefundPaid, RefundFailed, RefundByHand}[s.IntN(6)]
	switch {
	case booked.State == RefundPaid:
		s.net -= amount
		if amount > 0 && s.chance(60) {
			s.order.then(refund(amount, key))
		}
	case s.chance(60):
		s.refundByHand(amount)
	}
}

func (s *sale) run() {
	for step := 0; step < 6 && s.holds(); step++ {
		switch roll := s.IntN(100); {
		case roll < 20:
			s.edit()
		case roll < 45:
			s.ship()
		case roll < 94:
			s.lose()
		default: // the buyer cancels the rest
			fair := s.fair()
			s.releaseAll()
			s.order.then(cancel("", 0))
			if s.chance(70) {
				s.refundByHand(min(s.net, whole(fair-s.fair())))
			}
		}
	}
	s.observe()
}

func TestTheBuyerPaysForWhatTheyGotOrAFindingIsOpen(t *testing.T) {
	const orders = 1500
	var square, open, inDoubt, losses, doubts int
	for seed := range uint64(orders) {
		s := newSale(t, seed)
		s.run()

		found, over := s.order.findings(), float64(s.net)-s.fair()
		// Where shares are not whole, each line's may be rounded either way.
		rounding := 1e-6
		if !s.isRound {
			rounding = float64(len(s.bill()))
		}
		isSquare, isPlain := math.Abs(over) <= rounding, s.isRound && !s.wasInDoubt && !s.hidesRebate
		missing := found[finding.RefundMissing]
		isUnpriced := strings.HasPrefix(missing, "a refund is owed") || strings.HasPrefix(missing, "at least")
		switch {
		case over < -rounding:
			t.Errorf("seed %d: the buyer has had %.2f too much back", seed, -over)
		case !isSquare && len(found) == 0:
			t.Errorf("seed %d: the buyer has paid %.2f too much, and no finding is open", seed, over)
		case isPlain && isSquare && len(found) > 0:
			t.Errorf("seed %d: the buyer is owed nothing, and found %v", seed, found)
		case isPlain && len(s.order.Losses) > 0 && !isSquare && !strings.HasPrefix(missing, usd(whole(over)).String()) && !isUnpriced:
			t.Errorf("seed %d: the buyer is owed %.2f, and found %v", seed, over, found)
		}
		losses, doubts = losses+s.losses, doubts+s.doubts
		switch {
		case s.wasInDoubt:
			inDoubt++
		case len(found) > 0:
			open++
		default:
			square++
		}
	}
	t.Logf("of %d orders, %d ended square, %d with a finding and no doubt, and %d had a doubt; %d of %d losses were in doubt", orders, square, open, inDoubt, doubts, losses)
	if square < orders/2 || doubts > losses/5 {
		t.Error("too few cases were settled without a person for this test to show much")
	}
}
