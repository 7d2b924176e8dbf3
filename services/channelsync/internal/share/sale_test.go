package share

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// market is a platform and its channel's job, on a clock that the test moves.
type market struct {
	Channel
	// Its orders can be fetched once they are delay old, and are every pollGap.
	delay, pollGap time.Duration
	polled         time.Time
	shown          int64
	unimported     []time.Time
	sales          []Sale
	listing        listing.Listing
}

// sale is one SKU on four marketplaces, of which the first is as slow as Amazon.
type sale struct {
	now     time.Time
	markets []*market
	// stock is what inventory knows of, and left what there really is.
	stock, left int64
}

func newSale(stock int64) *sale {
	s := &sale{now: now, stock: stock, left: stock}
	for _, id := range []listing.ChannelID{"a", "b", "c", "d"} {
		m := &market{Channel: Channel{ID: id, PollInterval: quick}, delay: time.Second, pollGap: quick, polled: now, shown: stock}
		if id == "a" {
			m.delay, m.pollGap = 2*time.Minute, 3*time.Minute
		}
		m.OrdersIn = now.Add(-m.delay)
		m.listing.Want([]listing.Figure{{Wanted: stock}}, now)
		s.markets = append(s.markets, m)
	}
	return s
}

func (s *sale) buy(m *market) {
	if m.shown > 0 {
		m.shown--
		s.left--
		m.unimported = append(m.unimported, s.now)
	}
}

func (s *sale) poll(m *market) {
	isWanted := !m.listing.Raise.IsZero() && m.pollGap == quick
	if !isWanted && s.now.Sub(m.polled) < m.pollGap {
		return
	}
	m.polled, m.OrdersIn = s.now, s.now.Add(-m.delay)
	for len(m.unimported) > 0 && !m.unimported[0].After(m.OrdersIn) {
		m.sales = append(m.sales, Sale{m.unimported[0], 1, 1})
		m.unimported = m.unimported[1:]
		s.stock--
		m.listing.Recheck(s.now)
	}
	if !m.listing.Raise.IsZero() && !m.listing.Raise.After(m.OrdersIn) {
		m.listing.Due = s.now
	}
}

func (s *sale) visit(m *market) {
	l, available := &m.listing, []listing.Figure{{Wanted: max(0, s.stock)}}
	l.AdoptShares()
	l.Want(available, s.now)
	if l.Due.IsZero() || l.Due.After(s.now) {
		return
	}
	l.Figures[0].Observe(m.shown, s.now)
	l.Want(available, s.now)
	quantity, write := l.Figures[0].Next(s.now, m.OrdersIn)
	if write {
		m.shown = quantity
		l.Figures[0].Wrote(quantity)
	}
	l.Done(s.now, true, false)
}

func (s *sale) share() {
	var offers []Offer
	for _, m := range s.markets {
		o := Offers(m.Channel, &m.listing, m.sales, s.now)[0]
		o.Uses, o.Stock, o.Warehouses = 1, max(0, s.stock), []string{"east"}
		offers = append(offers, o)
	}
	for i, verdict := range Decide(offers, s.now) {
		l := &s.markets[i].listing
		l.Shares = nil
		if verdict.Shared {
			l.Shares = []listing.Share{l.Figures[0].ShareOf(verdict.Units)}
		}
		if verdict.Watched && l.Figures[0].Shown > 0 && s.now.Sub(l.Visited) >= 5*time.Second {
			l.Recheck(s.now)
		}
	}
}

// run has buyers come for some time, or until the SKU is known to be sold out. One comes each gap on average, to the market that demand picks.
func (s *sale) run(random *rand.Rand, length, gap time.Duration, demand []int, shares bool) {
	for end := s.now.Add(length); s.now.Before(end) && s.stock > 0; s.now = s.now.Add(time.Second) {
		if random.Float64() < 1/gap.Seconds() {
			s.buy(s.markets[demand[random.IntN(len(demand))]])
		}
		for _, m := range s.markets {
			s.poll(m)
			s.visit(m)
		}
		if shares {
			s.share()
		}
	}
}

func TestSharingSellsTheStockOnce(t *testing.T) {
	for name, demand := range map[string][]int{
		"even":                    {0, 1, 2, 3},
		"mostly the slow market":  {0, 0, 0, 0, 0, 0, 0, 1, 1, 2},
		"none on the slow market": {1, 1, 1, 1, 1, 1, 2, 2, 2, 3},
	} {
		outcome := func(shares bool) (oversold, unsold int64) {
			for seed := range uint64(25) {
				s := newSale(20)
				s.run(rand.New(rand.NewPCG(seed, 0)), 12*time.Minute, time.Duration(6+seed)*time.Second, demand, shares)
				oversold, unsold = oversold+max(0, -s.left), unsold+max(0, s.left)
			}
			return oversold, unsold
		}
		oversold, unsold := outcome(true)
		oversoldWithout, _ := outcome(false)
		if oversold > 2 || oversold >= oversoldWithout || unsold > 10 {
			t.Errorf("%s: of 500 units %d were oversold, against %d without sharing, and %d unsold", name, oversold, oversoldWithout, unsold)
		}
	}
}
