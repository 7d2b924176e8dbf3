package main

const (
	block   verb = "block"
	unblock verb = "unblock"
	// shipSuspect names the lot, where ship leaves the choice to inventory.
	shipSuspect   verb = "ship the suspect lot"
	sendBack      verb = "return"
	regrade       verb = "regrade"
	lookElsewhere verb = "look at the other warehouse"
)

// tracing is a call on a SKU that has lots, or on one of its orders, which are for one unit each.
type tracing struct {
	verb  verb
	order int
	grade string
}

// batches is a stock row with two lots, and its orders.
type batches struct {
	suspect, sound     batch
	blocked            bool
	reserved, incoming int64
	orders             [racingOrders]parcel
}

// batch is where a lot's units are. Those on the shelf are sellable unless it is blocked.
type batch struct{ shelf, setAside, damaged int64 }

type parcel struct {
	claim
	lot string
	// grade is the verdict on it, once it has come back and been inspected.
	grade string
}

func (t tracing) apply(state any) (any, string) {
	b, begun := state.(batches)
	if !begun {
		b = batches{suspect: batch{shelf: suspectUnits}, sound: batch{shelf: soundUnits}, incoming: recallReceipts}
	}
	answer := b.answer(t)
	return b, answer
}

func (b *batches) answer(t tracing) string {
	o := &b.orders[t.order]
	switch t.verb {
	case block, unblock:
		b.blocked = t.verb == block
		return b.suspectRows().String()
	case takeIn:
		b.incoming--
		b.suspect.shelf++
		return ""
	case reserve:
		b.reserved++
		o.claim = claim{confirmed, 1}
		return o.String()
	case ship, shipSuspect:
		return b.ship(o, t.verb == shipSuspect)
	case sendBack:
		b.lot(o.lot).setAside++
		return o.String()
	case regrade:
		return b.regrade(o, t.grade)
	case lookUp:
		rows := b.suspectRows()
		rows[lotKey{hamburg, soundLot}] = b.sound.row(false)
		return rows.String()
	case lookElsewhere:
		return b.elsewhere().String()
	default:
		return b.row().String()
	}
}

func (b *batches) ship(o *parcel, named bool) string {
	if o.phase == confirmed {
		switch {
		case named && b.blocked:
			return "LOT_BLOCKED"
		case named && b.suspect.shelf == 0:
			return "INSUFFICIENT_STOCK"
		case b.blocked || b.suspect.shelf == 0:
			o.lot = soundLot
		default:
			o.lot = suspectLot
		}
		b.lot(o.lot).shelf--
		b.reserved--
		o.phase = shipped
	}
	return o.String() + " of " + o.lot
}

func (b *batches) regrade(o *parcel, grade string) string {
	lot := b.lot(o.lot)
	switch {
	case o.grade != "":
		return "REQUEST_ID_REUSED"
	case grade == "SELLABLE" && o.lot == suspectLot && b.blocked:
		return "LOT_BLOCKED"
	case grade == "SELLABLE":
		lot.shelf++
	case grade == "DAMAGED":
		lot.damaged++
	}
	lot.setAside--
	o.grade = grade
	return b.row().String()
}

func (b *batches) lot(name string) *batch {
	if name == suspectLot {
		return &b.suspect
	}
	return &b.sound
}

func (b *batches) row() row {
	suspect, sound := b.suspect.row(b.blocked), b.sound.row(false)
	return row{
		physical: suspect.physical + sound.physical, reserved: b.reserved, incoming: b.incoming,
		blocked: suspect.blocked + sound.blocked, setAside: suspect.setAside + sound.setAside, damaged: suspect.damaged + sound.damaged,
	}
}

// elsewhere is the other warehouse's row, which only a block changes.
func (b *batches) elsewhere() row { return batch{shelf: suspectUnits}.row(b.blocked) }

func (b *batches) suspectRows() lotRows {
	return lotRows{{hamburg, suspectLot}: b.suspect.row(b.blocked), {homeland, suspectLot}: b.elsewhere()}
}

func (b batch) row(blocked bool) row {
	r := row{blocked: b.setAside, setAside: b.setAside, damaged: b.damaged}
	if blocked {
		r.blocked += b.shelf
	} else {
		r.physical = b.shelf
	}
	return r
}
