package costing

// A receipt can be booked after its units have come ahead of it, and yet be dated before they did. Its
// offset then precedes the gain that it takes off. The units were simply on the shelf from the receipt
// on, so that offset and that gain are both left out.

// pairAhead returns a moment's entries without such offsets and gains.
func (r *Replay) pairAhead(entries []Entry) (paired []Entry) {
	for _, e := range entries {
		if !e.AheadOfReceipt {
			paired = append(paired, e)
			continue
		}
		leftOut := r.noteAhead(e)
		if leftOut > 0 && isGain(e) { // the receipt has put them on sale, and this may say that they are not
			found := e
			found.From.Bucket, found.Quantity, found.AheadOfReceipt = BucketFree, leftOut, false
			paired = append(paired, found)
		}
		e.Quantity -= leftOut
		if e.Quantity > 0 {
			paired = append(paired, e)
		}
	}
	return paired
}

// noteAhead adds a gain or an offset to its warehouse's balance, and returns how many of its units to leave out.
func (r *Replay) noteAhead(e Entry) (leftOut int64) {
	before := r.books.Ahead[e.To.Warehouse]
	after := before - e.Quantity
	if isGain(e) {
		after = before + e.Quantity
	}
	r.books.Ahead[e.To.Warehouse] = after
	if after == 0 {
		delete(r.books.Ahead, e.To.Warehouse)
	}
	// They are the units by which the balance moves below zero.
	return min(0, max(before, after)) - min(0, before, after)
}
