package stock

import (
	"reflect"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// verdict is the name of a refusal's reason, or accepted.
type verdict string

const accepted verdict = "OK"

// objection is a reason to refuse, and whether it holds.
type objection struct {
	holds   bool
	verdict verdict
}

func firstOf(objections ...objection) verdict {
	for _, o := range objections {
		if o.holds {
			return o.verdict
		}
	}
	return accepted
}

// referee says from the manual how a command must be answered. It reads the book's figures as they
// are before the command, and calls none of the rules.
type referee struct {
	book *Book
	// firstLines are those that each order was accepted with.
	firstLines map[OrderKey]Lines
}

func (j referee) expect(command Command) verdict {
	switch c := command.(type) {
	case *Reserve:
		return j.reserve(c)
	case Adjust:
		return j.adjust(c)
	case Count:
		return j.count(c)
	case Allot:
		return j.allot(c)
	case EndAllotment:
		known := slices.ContainsFunc(j.book.rows[c.Key.RowKey].allotments, func(a Allotment) bool { return a.ID == c.Key.ID })
		return firstOf(objection{!known, "NOT_FOUND"})
	case Release:
		return j.release(c)
	case ReturnTotals:
		return takeBackInAll(j.book.Reservations[c.Order], c)
	case MoveStock:
		from, item := c.Moves[0].From, c.Moves[0].Items[0]
		tooFew := from.Bucket == InTransit && item.Quantity > j.book.rows[RowKey{from.Warehouse, item.SKU}].Incoming
		return firstOf(objection{tooFew, "QUANTITY_EXCEEDED"})
	}
	r := j.book.Reservations[command.Target().Order]
	if r == nil {
		return "NOT_FOUND"
	}
	switch c := command.(type) {
	case Confirm:
		return j.confirm(r, c.AcceptShortfall)
	case Amend:
		return j.amend(r, c)
	case Ship:
		return j.ship(r, c)
	case Return:
		return takeBack(r, c)
	case Freeze:
		return firstOf(objection{c.Frozen && (hasEnded(r) || r.State == StateShipped), "RESERVATION_ENDED"})
	default:
		return accepted
	}
}

func hasEnded(r *Reservation) bool { return r.State == StateReleased || r.State == StateExpired }

// units adds up a figure of an order's allocations. An empty warehouse or SKU stands for all.
func units(r *Reservation, warehouse WarehouseID, master sku.Master, of measure) (total int64) {
	for _, a := range r.Allocations {
		if (warehouse == "" || a.Warehouse == warehouse) && (master == "" || a.SKU == master) {
			total += of(&a)
		}
	}
	return total
}

func expand(lines Lines) map[sku.Master]int64 {
	wanted := map[sku.Master]int64{}
	for _, line := range lines {
		if line.SKU != "" {
			wanted[line.SKU] += line.Quantity
		}
		for _, part := range line.Recipe {
			wanted[part.SKU] += line.Quantity * part.Quantity
		}
	}
	return wanted
}

func (j referee) available(key RowKey) int64 {
	row := j.book.rows[key]
	return max(0, row.Physical-row.Reserved)
}

// covers reports whether the warehouses together have all that an order wants.
func (j referee) covers(r *Reservation, wanted map[sku.Master]int64, together ...WarehouseID) bool {
	for master, missing := range wanted {
		for _, warehouse := range together {
			key := RowKey{warehouse, master}
			row := j.book.rows[key]
			if r.PreOrder {
				missing -= max(0, row.Physical+row.Incoming-row.ShippedAhead-row.Reserved)
			} else {
				missing -= j.available(key)
			}
			for _, a := range row.allotments {
				if a.Channel == r.Channel {
					missing -= a.Remaining
				}
			}
		}
		if missing > 0 {
			return false
		}
	}
	return true
}

// fits reports whether an order can have more. Unless it may be split, it stays where it is.
func (j referee) fits(r *Reservation, wanted map[sku.Master]int64, isIn func(WarehouseID) bool) bool {
	if j.book.Channels[r.Channel].AllowSplit {
		return j.covers(r, wanted, warehouses...)
	}
	nowhere := !slices.ContainsFunc(warehouses, isIn)
	return slices.ContainsFunc(warehouses, func(w WarehouseID) bool { return (nowhere || isIn(w)) && j.covers(r, wanted, w) })
}

func (j referee) reserve(c *Reserve) verdict {
	r := j.book.Reservations[c.Order]
	switch {
	case r == nil:
		fits := j.fits(&Reservation{OrderKey: c.Order, PreOrder: c.PreOrder}, expand(c.Lines), func(WarehouseID) bool { return false })
		return firstOf(objection{!fits && !c.AcceptShortfall, "INSUFFICIENT_STOCK"})
	case r.State == StateReleased, r.State == StateExpired && !c.Confirmed:
		return "RESERVATION_ENDED"
	case !reflect.DeepEqual(c.Lines, j.firstLines[c.Order]):
		return "ORDER_CONFLICT"
	case c.Confirmed:
		return j.confirm(r, c.AcceptShortfall)
	default:
		return accepted
	}
}

func (j referee) confirm(r *Reservation, fact bool) verdict {
	wanted := map[sku.Master]int64{}
	for _, a := range r.Allocations {
		wanted[a.SKU] += a.Lapsed
	}
	fits := j.fits(r, wanted, func(w WarehouseID) bool { return units(r, w, "", shipped) > 0 })
	tooLate := r.State == StateExpired && !fits && !fact
	return firstOf(objection{r.State == StateReleased || tooLate, "RESERVATION_ENDED"})
}

func (j referee) amend(r *Reservation, c Amend) verdict {
	if c.SourceVersion <= r.SourceVersion {
		return firstOf(
			objection{c.SourceVersion < r.SourceVersion, "STALE_VERSION"},
			objection{!reflect.DeepEqual(c.Lines, r.Lines), "ORDER_CONFLICT"},
		)
	}
	wanted, more := expand(c.Lines), map[sku.Master]int64{}
	dropsShipped := false
	for _, master := range skus {
		wanted[master] -= units(r, "", master, shipped)
		more[master] = wanted[master] - units(r, "", master, reserved)
		dropsShipped = dropsShipped || wanted[master] < 0
	}
	staysIn := func(w WarehouseID) bool {
		return slices.ContainsFunc(r.Allocations, func(a Allocation) bool {
			return a.Warehouse == w && (a.Shipped > 0 || a.Reserved > 0 && wanted[a.SKU] > 0)
		})
	}
	return firstOf(
		objection{hasEnded(r), "RESERVATION_ENDED"},
		objection{dropsShipped && !c.AcceptShortfall, "QUANTITY_EXCEEDED"},
		objection{!j.fits(r, more, staysIn) && !c.AcceptShortfall, "INSUFFICIENT_STOCK"},
	)
}

// exceeds reports whether there is no way to take all the lines out of a figure of the order.
func exceeds(r *Reservation, lines []PartialLine, of measure) bool {
	wanted := map[RowKey]int64{}
	for _, line := range lines {
		wanted[RowKey{SKU: line.SKU}] += line.Quantity
		if line.Warehouse != "" {
			wanted[RowKey{line.Warehouse, line.SKU}] += line.Quantity
		}
	}
	for key, quantity := range wanted {
		if quantity > units(r, key.Warehouse, key.SKU, of) {
			return true
		}
	}
	return false
}

func (j referee) release(c Release) verdict {
	r := j.book.Reservations[c.Order]
	switch {
	case len(c.Lines) == 0:
		return accepted
	case r == nil:
		return "NOT_FOUND"
	}
	claimed := func(a *Allocation) int64 { return a.Reserved + a.Lapsed }
	return firstOf(
		objection{r.State == StateReleased, "RESERVATION_ENDED"},
		objection{exceeds(r, c.Lines, claimed), "QUANTITY_EXCEEDED"},
	)
}

func takeBack(r *Reservation, c Return) verdict {
	out := func(a *Allocation) int64 { return a.Shipped - a.Returned + a.UnconfirmedUnits() }
	return firstOf(objection{exceeds(r, slices.Concat(c.Good, c.Damaged), out), "QUANTITY_EXCEEDED"})
}

func takeBackInAll(r *Reservation, c ReturnTotals) verdict {
	left := func(a *Allocation) int64 { return a.Shipped + a.Unrecorded }
	switch {
	case c.AcceptUnrecorded:
		return accepted
	case r == nil:
		return "NOT_FOUND"
	}
	return firstOf(objection{exceeds(r, slices.Concat(c.Good, c.Uninspected), left), "QUANTITY_EXCEEDED"})
}

// ship knows shipments of one line, or of all that is open.
func (j referee) ship(r *Reservation, c Ship) verdict {
	if c.AlreadyShipped {
		nothingKnown := len(c.Lines) == 0 && len(r.Lines) == 0 && units(r, "", "", shipped) == 0
		return firstOf(objection{nothingKnown, "INVALID_ARGUMENT"})
	}
	line := PartialLine{Quantity: units(r, "", "", reserved)}
	repeat := line.Quantity == 0 && units(r, "", "", shipped) > 0
	var moved int64
	if len(c.Lines) > 0 {
		line, repeat = c.Lines[0], false
	}
	held := units(r, line.Warehouse, line.SKU, reserved)
	if len(c.Lines) > 0 && c.Cumulative {
		// A warehouse's total first claims what was only assumed to have left another.
		line.Quantity -= units(r, line.Warehouse, line.SKU, shipped)
		moved = min(held, units(r, "", line.SKU, assumed)-units(r, line.Warehouse, line.SKU, assumed))
		repeat = line.Quantity <= moved
	}

	var offTheShelf, inSeveral bool
	var notIn int64
	for _, a := range r.Allocations {
		if a.Reserved == 0 || line.SKU != "" && a.SKU != line.SKU || line.Warehouse != "" && a.Warehouse != line.Warehouse {
			continue
		}
		row := j.book.rows[a.RowKey]
		sawItGo := j.counted(a.RowKey, c.OccurredAt) && !row.LeftToSell
		offTheShelf = offTheShelf || min(line.Quantity, a.Reserved-a.Waiting()) > row.Physical && !sawItGo
		inSeveral = inSeveral || a.Reserved < held
		notIn += a.Waiting()
	}
	return firstOf(
		objection{!repeat && hasEnded(r), "RESERVATION_ENDED"},
		objection{!repeat && len(r.Freezes) > 0, "RESERVATION_FROZEN"},
		objection{!repeat && r.State == StateHeld, "RESERVATION_NOT_CONFIRMED"},
		objection{!repeat && inSeveral && line.Quantity < held, "INVALID_ARGUMENT"},
		objection{notIn > 0 && line.Quantity > held-notIn, "AWAITING_GOODS"},
		objection{offTheShelf, "INSUFFICIENT_STOCK"},
		objection{line.Quantity > held, "QUANTITY_EXCEEDED"},
	)
}

// counted reports whether the row's last count has seen what happened at a time.
func (j referee) counted(key RowKey, at time.Time) bool {
	return !at.IsZero() && at.Compare(j.book.rows[key].CountedAt) <= 0
}

func (j referee) adjust(c Adjust) verdict {
	limit := j.available(c.Row)
	if c.AcceptShortfall {
		limit = j.book.rows[c.Row].Physical
	}
	return firstOf(objection{-c.Delta > limit && !j.counted(c.Row, c.OccurredAt), "INSUFFICIENT_STOCK"})
}

func (j referee) count(c Count) verdict {
	row := j.book.rows[c.Row]
	hasHistory := !row.CountedAt.IsZero() || len(row.movements) > 0
	return firstOf(
		objection{!c.At.IsZero() && c.At.Before(row.CountedAt), "STALE_COUNT"},
		objection{c.Opening && hasHistory && !j.agrees(c), "TIME_NEEDED"},
	)
}

// agrees reports whether a count, rolled forward by the ledger, finds what the row has.
func (j referee) agrees(c Count) bool {
	row := j.book.rows[c.Row]
	counts := func(p Place) bool {
		return p.Warehouse == c.Row.Warehouse && (p.Bucket == Free || p.Bucket == Reserved && !c.LeftToSell)
	}
	// A count may have the units that were set aside then, or not.
	found, aside := c.Counted, row.SetAside
	for _, e := range j.book.changes.Entries {
		if e.SKU != c.Row.SKU || c.At.IsZero() || !e.OccurredAt.After(c.At) || e.Cause == CauseCounted || e.Cause == CauseCorrected {
			continue
		}
		if e.To == (Place{c.Row.Warehouse, SetAside}) {
			aside -= e.Quantity
		}
		if e.From == (Place{c.Row.Warehouse, SetAside}) {
			aside += e.Quantity
		}
		if counts(e.To) {
			found += e.Quantity
		}
		if counts(e.From) {
			found -= e.Quantity
		}
	}
	aside = max(0, aside)
	if !c.LeftToSell {
		return max(0, found-aside) <= row.Physical && row.Physical <= max(0, found)
	}
	if row.Waiting > 0 {
		return max(0, found+row.Reserved) >= row.Physical
	}
	// A platform shows the allotments too, and shows 0 however far it is oversold.
	var allotted int64
	for _, a := range row.allotments {
		allotted += a.Remaining
	}
	surplus := max(0, found+row.Reserved) - row.Physical
	return surplus >= 0 && (surplus <= allotted+aside || c.Counted == 0)
}

func (j referee) allot(c Allot) verdict {
	running := false
	for _, a := range j.book.rows[c.Key.RowKey].allotments {
		if a.ID == c.Key.ID {
			return firstOf(objection{a.Channel != c.Channel || a.Quantity != c.Quantity, "ALREADY_EXISTS"})
		}
		running = running || a.Active && a.Channel == c.Channel
	}
	return firstOf(
		objection{running, "ALREADY_EXISTS"},
		objection{c.Quantity > j.available(c.Key.RowKey), "INSUFFICIENT_STOCK"},
	)
}
