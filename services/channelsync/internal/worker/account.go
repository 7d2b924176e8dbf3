package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/share"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

// Several channels may have worked one Amazon account, in turn or side by side. An order stays
// with the channel that had it first, where its reservation is, whichever connection hears of it.

const orphanPause = 2 * time.Second

// amongSiblings gives a connection its part of its account, and a version that changes with its siblings'.
func amongSiblings(c store.Connection, all []store.Connection) (shared store.Connection, version string) {
	version = c.Version
	var siblings []connection.Settings
	for _, other := range all {
		if c.Settings.IsSibling(other.Settings) {
			siblings = append(siblings, other.Settings)
			version += other.Version
		}
	}
	c.Settings = c.Settings.Among(siblings)
	return c, version
}

// as is the same connection, at work on another channel's orders.
func (c *channel) as(id listing.ChannelID) *channel {
	if id == c.Channel {
		return c
	}
	other := store.Connection{Channel: id, Settings: c.Settings}
	return &channel{Supervisor: c.Supervisor, Connection: other, session: c.session, shop: c.shop, market: c.market}
}

// distribute stores a page of the account's orders, each under the channel that holds it.
func (c *channel) distribute(ctx context.Context, snapshots []order.Snapshot, state platform.Poll) error {
	held, err := c.byHolder(ctx, snapshots)
	for holder, theirs := range held {
		err = errors.Join(err, c.as(holder).accept(ctx, theirs, state))
	}
	return err
}

// byHolder divides orders among the account's channels. Those that none has become this one's.
func (c *channel) byHolder(ctx context.Context, snapshots []order.Snapshot) (map[listing.ChannelID][]order.Snapshot, error) {
	all := map[listing.ChannelID][]order.Snapshot{c.Channel: snapshots}
	account, part := c.Settings.Account(), c.Settings.Part()
	if account == "" || len(snapshots) == 0 {
		return all, nil
	}
	former, _, err := c.Store.FormerChannels(ctx, account)
	if err != nil {
		return nil, err
	}
	channels := slices.Concat([]listing.ChannelID{c.Channel}, part.Siblings, part.Paused, former)
	if len(channels) == 1 {
		return all, nil
	}
	holders, err := c.Store.Hold(ctx, account, channels, snapshots)
	if err != nil {
		return nil, err
	}
	held := map[listing.ChannelID][]order.Snapshot{}
	for _, s := range snapshots {
		holder := cmp.Or(holders[s.ID], c.Channel)
		held[holder] = append(held[holder], s)
	}
	return held, nil
}

// followOrphans reserves and reports the orders of the account's channels that nobody works.
func (c *channel) followOrphans(ctx context.Context) (more bool, err error) {
	_, orphaned, err := c.Store.FormerChannels(ctx, c.Settings.Account())
	for _, id := range slices.Concat(orphaned, c.Settings.Part().Paused) {
		err = errors.Join(err, c.as(id).finishOrders(ctx))
	}
	return false, err
}

func (c *channel) finishOrders(ctx context.Context) error {
	due, err := c.Store.Claim(ctx, c.Channel, claimSize)
	for _, o := range due {
		err = errors.Join(err, c.attempt(ctx, o))
	}
	if err != nil {
		return err
	}
	// With no time up to which its orders are in, its source keeps its watermark, and stays retired if it is.
	_, err = (&reporter{channel: c, begun: true}).reportUpTo(ctx, time.Time{})
	return err
}

// accountOrdersIn is up to when the orders are in that can have moved a channel's figures.
func (s *Supervisor) accountOrdersIn(ctx context.Context, settings connection.Settings, own time.Time) (time.Time, error) {
	siblings := settings.Part().Siblings
	if len(siblings) == 0 {
		return own, nil
	}
	return s.Store.LeastOrdersIn(ctx, append([]listing.ChannelID{settings.Channel}, siblings...))
}

// leaveToElders gives a SKU that two of an account's channels have one writer. Two that differed
// in a buffer or a cap would undo each other's figure for ever.
func (v *visit) leaveToElders(ctx context.Context) error {
	theirs, err := v.Store.KeptListings(ctx, v.Settings.Part().Elders, names(v.listings))
	for _, l := range v.listings {
		if slices.Contains(theirs, l.SKU) {
			l.Mirror()
		}
	}
	return err
}

// foldSiblings leaves out the contenders that an elder writes, and gives it their sales. The two
// show the same units, and must not have a share each.
func (s *sharing) foldSiblings(contenders []store.Key, sales map[store.Key][]share.Sale) (writers []store.Key) {
	for _, key := range contenders {
		writer := s.writerOf(key)
		if writer == key {
			writers = append(writers, key)
			continue
		}
		sales[writer] = append(sales[writer], sales[key]...)
		slices.SortFunc(sales[writer], func(a, b share.Sale) int { return a.Time.Compare(b.Time) })
	}
	return writers
}

func (s *sharing) writerOf(key store.Key) store.Key {
	for _, elder := range s.markets[key.Channel].settings.Part().Elders {
		theirs := store.Key{Channel: elder, SKU: key.SKU}
		if l := s.listings[theirs]; l != nil && len(l.Figures) > 0 {
			return theirs
		}
	}
	return key
}
