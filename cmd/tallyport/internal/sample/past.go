package sample

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

// pastMinute is a minute as the web shop might have had it, on a quick machine or a slow one.
func pastMinute(random *rand.Rand) (m sandbox.Minute) {
	var paid int64
	for buyer := range int(time.Minute.Seconds() * (meanRate + swing*math.Sin(2*math.Pi*random.Float64()))) {
		switch turn := buyer % len(rota); {
		case turn == 0 && buyer >= clayPotsPerMinute*len(rota):
			m.SoldOut++
		case turn == 0:
			m.Accepted, paid = m.Accepted+1, paid+clayPot.price
		case rota[turn] == webShop:
			m.Accepted, paid = m.Accepted+1, paid+everyday[random.IntN(len(everyday))].price*quantities[random.IntN(len(quantities))]
		}
	}
	m.Orders, m.MeanPayment = m.Accepted, float64(paid)/float64(m.Accepted)
	m.MeanLatency = time.Duration(float64(4*time.Millisecond) * math.Exp(random.NormFloat64()/2))
	m.P99Latency = m.MeanLatency * time.Duration(2+random.IntN(4))
	for range 2 * len(staples) { // in each of its warehouses
		m.Remaining += fullShelf/2 + random.Int64N(fullShelf)
	}
	return m
}
