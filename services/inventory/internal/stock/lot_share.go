package stock

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
)

// Share is units of one lot that have left a shelf, with an order or a transfer.
type Share struct {
	Lot      lot.ID `json:"lot,omitzero"`
	Quantity int64  `json:"quantity"`
	// Assumed means that nobody named the lot.
	Assumed bool `json:"assumed,omitzero"`
	// Origin and At say where and when they left, if that is known.
	Origin WarehouseID `json:"origin,omitzero"`
	At     time.Time   `json:"at,omitzero"`
}

// addShare copies the list, which earlier states of a reservation share.
func addShare(shares []Share, more Share) []Share {
	shares = slices.Clone(shares)
	i := slices.IndexFunc(shares, func(s Share) bool { return s.Lot == more.Lot && s.Assumed == more.Assumed && s.Origin == more.Origin })
	if i < 0 {
		return append(shares, more)
	}
	more.Quantity += shares[i].Quantity
	shares[i] = more
	return shares
}

// correctShare books that a share which is now in a place was of another lot. The shelf that it left
// gets the wrong lot back and loses the right one, unless a count has seen which it has.
func (s *step) correctShare(wrong Share, right lot.ID, e Entry) {
	e.Lot, e.LotAssumed, e.Quantity, e.Cause, e.OccurredAt = wrong.Lot, wrong.Assumed, wrong.Quantity, CauseLotCorrected, wrong.At
	if wrong.Origin == "" {
		s.relabel(e, right)
		return
	}
	origin := s.shelf(RowKey{wrong.Origin, e.SKU})
	if origin.lot(wrong.Lot).countedSince(wrong.At) || origin.lot(right).countedSince(wrong.At) {
		s.relabel(e, right)
		return
	}
	e.To = Place{wrong.Origin, Free}
	s.move(e)
	e.From, e.To, e.Lot, e.LotAssumed = e.To, e.From, right, false
	s.leave(departure{Entry: e, hasLeft: true})
}

// takeShares takes up to quantity from the shares that suit, in their order. It returns new lists.
func takeShares(shares []Share, quantity int64, suits func(Share) bool) (taken, left []Share) {
	for _, share := range shares {
		part := share
		part.Quantity = 0
		if suits(share) {
			part.Quantity = min(quantity, share.Quantity)
		}
		if part.Quantity > 0 {
			taken = append(taken, part)
			quantity -= part.Quantity
			share.Quantity -= part.Quantity
		}
		if share.Quantity > 0 {
			left = append(left, share)
		}
	}
	return taken, left
}

// takeInTurn is takeShares for each preference in turn.
func takeInTurn(shares []Share, quantity int64, preferences ...func(Share) bool) (taken, left []Share) {
	left = shares
	for _, suits := range preferences {
		var more []Share
		more, left = takeShares(left, quantity-unitsOf(taken), suits)
		taken = append(taken, more...)
	}
	return taken, left
}

// chooseShares takes the first units. If that leaves some of another lot, theirs is only assumed.
func chooseShares(shares []Share, quantity int64) (taken, left []Share) {
	taken, left = takeShares(shares, quantity, anyShare)
	oneLot := !slices.ContainsFunc(shares, func(s Share) bool { return s.Lot != shares[0].Lot })
	for i := range taken {
		taken[i].Assumed = taken[i].Assumed || taken[i].Lot != "" && len(left) > 0 && !oneLot
	}
	return taken, left
}

func unitsOf(shares []Share) (units int64) {
	for _, share := range shares {
		units += share.Quantity
	}
	return units
}

func ofLot(id lot.ID) func(Share) bool { return func(s Share) bool { return s.Lot == id } }
func isAssumed(s Share) bool           { return s.Assumed }
func anyShare(Share) bool              { return true }
