package worker

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/share"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	sharePause = time.Second
	// watchInterval is how often the figures of a SKU that is about to sell out are read.
	watchInterval = 5 * time.Second
)

// shareLastUnits is the one job that sees all channels at once. Each channel's own job writes its shares.
func (s *Supervisor) shareLastUnits(ctx context.Context) {
	server.Every(ctx, s.Log, "share the last units", sharePause, func(ctx context.Context) error {
		return (&sharing{Supervisor: s}).round(ctx)
	})
}

// sharing is one round. It reads how far orders are in, then the figures, and the stock last, so a
// sale that is imported meanwhile counts twice rather than not at all.
type sharing struct {
	*Supervisor
	markets  map[listing.ChannelID]sharingMarket
	listings map[store.Key]*listing.Listing
	contests []*contest
}

// contest is the figures that sell one master SKU, and an offer for each.
type contest struct {
	sku     sku.Master
	figures []figureKey
	offers  []share.Offer
}

type figureKey struct {
	store.Key
	// index is the figure's place in its listing.
	index int
}

func (s *sharing) round(ctx context.Context) error {
	sales, err := s.contestedSales(ctx)
	if err != nil {
		return err
	}
	contenders, err := s.Store.Contenders(ctx, slices.Collect(maps.Keys(sales)))
	if err != nil || len(contenders) == 0 {
		return err
	}
	err = s.load(ctx, contenders)
	if err != nil {
		return err
	}
	s.findContests(s.foldSiblings(contenders, sales), sales)
	err = s.addStock(ctx)
	if err != nil {
		return err
	}
	verdicts := map[figureKey]share.Verdict{}
	for _, c := range s.contests {
		for i, verdict := range share.Decide(c.offers, time.Now()) {
			verdicts[c.figures[i]] = verdicts[c.figures[i]].And(verdict)
		}
	}
	return s.save(ctx, verdicts)
}

// findContests keeps the SKUs that may be near selling out, going by the figures' own idea of the stock.
func (s *sharing) findContests(contenders []store.Key, sales map[store.Key][]share.Sale) {
	now, bySKU := time.Now(), map[sku.Master]*contest{}
	for _, key := range contenders {
		l, market := s.listings[key], s.markets[key.Channel]
		if l == nil || !market.takesPart() {
			continue
		}
		offers := share.Offers(market.orders, l, sales[key], now)
		for part, uses := range l.Parts {
			if bySKU[part] == nil {
				bySKU[part] = &contest{sku: part}
			}
			c := bySKU[part]
			for i, offer := range offers {
				offer.Uses, offer.Stock = uses, uses*l.Figures[i].Available
				c.figures, c.offers = append(c.figures, figureKey{key, i}), append(c.offers, offer)
			}
		}
	}
	for _, c := range bySKU {
		if share.CouldMatter(c.offers, now) {
			s.contests = append(s.contests, c)
		}
	}
}

// save stores the shares that have changed, and asks for a read of the listings that are watched.
func (s *sharing) save(ctx context.Context, verdicts map[figureKey]share.Verdict) error {
	changed := map[store.Key][]listing.Share{}
	var toRead []store.Key
	for key, l := range s.listings {
		var shares []listing.Share
		watched := false
		for i, f := range l.Figures {
			verdict := verdicts[figureKey{key, i}]
			if verdict.Shared {
				shares = append(shares, f.ShareOf(verdict.Units))
			}
			watched = watched || verdict.Watched && f.Shown > 0 // at 0 it sells nothing
		}
		if !slices.Equal(shares, l.Shares) {
			changed[key] = shares
		}
		if watched && l.IsIdle() && time.Since(l.Visited) >= watchInterval {
			toRead = append(toRead, key)
		}
	}
	return s.Store.SaveShares(ctx, changed, toRead)
}
