package stock

import "github.com/tallyport/tallyport/pkg/apierr"

// carry books one item of a move, lot by lot.
func (s *step) carry(goods cargo, e Entry) error {
	if e.Owner.Transfer.takesBack(e.From, e.To) {
		return s.takeBack(e)
	}
	from, to := pile{e.From, e.SKU}, pile{e.To, e.SKU}
	held := unitsOf(goods.held[from])
	if e.From.Bucket.held() && held < e.Quantity {
		return &apierr.ExceededError{Holder: "transfer", SKU: e.SKU, Action: "move", Requested: e.Quantity, Limit: held}
	}
	if e.Lot != "" {
		goods.claim(from, e.Lot, -e.Quantity)
	}
	if !e.From.Bucket.hasLots() {
		goods.takeLot(from, "", e.Quantity)
	}

	var shares []Share
	var err error
	if e.From.Bucket.onShelf() {
		shares, err = s.load(e)
	} else {
		shares = s.pickCargo(goods, e)
		s.forward(e, shares)
	}
	if e.To.Bucket.held() {
		for _, share := range shares {
			goods.put(to, share)
		}
	}
	return err
}

// load books a move that starts on a shelf.
func (s *step) load(e Entry) ([]Share, error) {
	row := s.Row(RowKey{e.From.Warehouse, e.SKU})
	leaves := !e.To.Bucket.onShelf()
	counted := leaves && row.countedSince(e.OccurredAt)
	if e.From.Bucket == Free && !counted && e.Quantity > row.Available() {
		return nil, &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: row.Available(), Hint: "plan fewer units"}
	}
	if !leaves {
		s.move(e)
		return []Share{{Quantity: e.Quantity}}, nil
	}
	left := s.leave(departure{Entry: e, counted: counted})
	if left.objection == nil && left.unbooked > 0 {
		return nil, &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: e.Quantity - left.unbooked, Hint: "load fewer units, or count the shelf again"}
	}
	return left.shares, left.objection
}

// pickCargo returns the units that a move takes from anywhere but a shelf. Whoever names a lot has seen
// the cartons, so the books are put right if they have another.
func (s *step) pickCargo(goods cargo, e Entry) []Share {
	from := pile{e.From, e.SKU}
	if !e.From.Bucket.held() || !e.From.Bucket.hasLots() {
		return []Share{{Lot: e.Lot, Quantity: e.Quantity}}
	}
	if e.Lot == "" {
		return goods.takeAny(s, from, e.Quantity)
	}
	shares := goods.takeLot(from, e.Lot, e.Quantity)
	misnamed := e.Quantity - unitsOf(shares)
	if misnamed > 0 {
		for _, wrong := range goods.takeAny(s, from, misnamed) {
			s.correctShare(wrong, e.Lot, Entry{SKU: e.SKU, From: e.From, Owner: e.Owner})
			shares = append(shares, wrong)
		}
	}
	for i := range shares {
		shares[i].Lot, shares[i].Assumed = e.Lot, false
	}
	return shares
}
