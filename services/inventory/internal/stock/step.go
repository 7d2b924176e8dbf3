package stock

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// step is one command's turn on the book. It keeps what it needs to undo itself.
type step struct {
	*Book
	caller    caller.ID
	scope     access.Scope
	requestID RequestID
	// cause and reason label the step's ledger entries and its event.
	cause  Cause
	reason string
	// fact is set by a command that records what has already happened. It may raise a shortfall.
	fact bool
	// givesWay is set by a release whose purpose is to cure a shortfall.
	givesWay bool
	// quiet is set by a command that changes nothing that an event would show.
	quiet bool

	outcome Outcome
	// reservation is the step's own copy of its target, if it changes it.
	reservation *Reservation
	// holdings are what a transfer has after the step, if it is one that moves them.
	holdings []Holding
	// allotment is the one that the step's event is about, if any.
	allotment AllotmentKey
	assembly  *assembly
	// editedLots are the records of lots that the step changes.
	editedLots map[LotKey]Lot
	record     *idempotency.Record
	// refusal is an answer that fails although the step's changes are kept.
	refusal error

	saved        []savedShelf
	savedEntries int
}

type savedShelf struct {
	live   *shelf
	before shelf
}

// Apply decides a job and keeps its changes. A refused job changes nothing.
func (b *Book) Apply(job Job) Result {
	b.collectBefore(job.Command)
	s := b.begin(job)
	if err := s.run(job.Command); err != nil {
		s.undo()
		return Result{Err: err}
	}
	s.commit(job.Command.Target())
	if s.refusal != nil {
		return Result{Err: s.refusal}
	}
	return Result{Outcome: s.outcome}
}

// Try decides a job and keeps nothing. Unless the job would write, the result is final.
func (b *Book) Try(job Job) (result Result, writes bool) {
	if b.hasArrivals(job.Command.Target().Order) {
		return Result{}, true
	}
	s := b.begin(job)
	defer s.undo()
	if err := s.run(job.Command); err != nil {
		return Result{Err: err}, false
	}
	if s.reservation != nil || s.record != nil || len(s.saved) > 0 {
		return Result{}, true
	}
	s.report(job.Command.Target())
	return Result{Outcome: s.outcome}, false
}

func (b *Book) begin(job Job) *step {
	return &step{Book: b, caller: job.Caller, scope: job.Scope, saved: b.spare[:0], savedEntries: len(b.changes.Entries)}
}

func (s *step) run(command Command) error {
	var err error
	_, void := command.(Void)
	switch target := command.Target(); {
	case target.IsRow():
		_, err = s.Warehouse(target.Row.Warehouse)
	case target.IsOrder() && !void: // an id must stay barred even if its channel is created later
		_, err = s.Channel(target.Order.Channel)
	}
	if err != nil {
		return err
	}
	err = s.applyInScope(command)
	if err != nil {
		return err
	}
	return cmp.Or(s.checkSize(), s.checkLotCount())
}

// edit returns a row for changing.
func (s *step) edit(key RowKey) *shelf {
	row := s.shelf(key)
	if row.editor != s {
		before := *row
		before.allotments = slices.Clone(row.allotments)
		row.lots = row.lots.clone()
		s.saved = append(s.saved, savedShelf{live: row, before: before})
		s.spare = s.saved
		row.editor, row.moved, row.dirty = s, false, true
	}
	return row
}

func (s *step) undo() {
	for _, saved := range s.saved {
		*saved.live = saved.before
	}
	s.changes.Entries = s.changes.Entries[:s.savedEntries]
}

func (s *step) commit(target Target) {
	if r := s.reservation; r != nil {
		s.countFrozen(s.Reservations[r.OrderKey], r)
		s.requeue(s.Reservations[r.OrderKey], r)
	}
	changed := make([]Row, 0, len(s.saved))
	var consequences []Event
	for _, saved := range s.saved {
		row := saved.live
		consequences = append(consequences, s.settle(row, saved.before.Row)...)
		if row.moved {
			changed = append(changed, row.Row)
		}
	}
	if r := s.reservation; r != nil {
		r.UpdateTime = s.Now
		s.Reservations[r.OrderKey], s.edited[r.OrderKey] = r, true
	}
	if s.holdings != nil {
		s.Transfers[target.Transfer], s.changes.Transfers = s.holdings, append(s.changes.Transfers, target.Transfer)
	}
	for key, l := range s.editedLots {
		s.Lots[key], s.changedLots[key] = l, true
	}
	s.report(target)
	editsLot := target.IsLot() && len(s.editedLots) > 0
	if s.reservation != nil || s.holdings != nil || editsLot || len(changed) > 0 || s.outcome.Allotment.ID != "" && !s.outcome.Replayed {
		s.announce(target, changed)
	}
	s.changes.Events = append(s.changes.Events, consequences...)
	if s.record != nil {
		s.remember()
	}
}

// settle brings a changed row's shortfall, pre-orders and version up to date.
func (s *step) settle(row *shelf, before Row) (events []Event) {
	stopped := s.reviewLots(row)
	row.boundShippedAhead()
	if s.fact || stopped || row.lostGoods(before) {
		events = s.consumeAllotments(row)
		row.Shortfall = row.missing()
	} else {
		row.Shortfall = min(row.Shortfall, row.missing())
	}
	row.serve(before)
	s.outcome.Served = s.outcome.Served || row.Arrived > before.Arrived
	if row.moved || row.Version == 0 {
		row.Version++
	}
	if row.Shortfall != before.Shortfall {
		events = append(events, Event{Caller: s.caller, Payload: ShortfallChanged{Row: row.Row, Previous: before.Shortfall}})
	}
	return events
}

// report fills the outcome from the book, unless a stored first result has done so.
func (s *step) report(target Target) {
	switch {
	case s.outcome.Reservation != nil || s.outcome.Row.SKU != "" || s.outcome.Lots != nil:
	case s.assembly != nil:
		s.reportAssembly(target.Row)
	case target.IsLot():
		s.outcome.Lots = s.stockOfLot(s.lot(target.Lot.SKU, target.Lot.Folded))
		for _, packed := range s.kitsHolding(target.Lot) {
			s.outcome.Lots = append(s.outcome.Lots, s.stockOfLot(packed)...)
		}
	case target.IsOrder():
		s.outcome.Reservation = s.Reservations[target.Order]
	case target.IsRow():
		s.outcome.Row = s.Row(target.Row)
		if a := s.shelf(target.Row).allotment(s.allotment.ID); a != nil {
			s.outcome.Allotment = *a
		}
	}
}

func (s *step) announce(target Target, changed []Row) {
	if s.quiet {
		return
	}
	event := Event{Caller: s.caller, Rows: changed}
	switch {
	case s.reservation != nil:
		event.Payload = ReservationChanged{Cause: s.cause, Reservation: s.reservation, Reason: s.reason}
	case s.holdings != nil:
		event.Payload = Moved{Transfer: target.Transfer, Reason: s.reason}
	case target.IsLot():
		event.Payload = LotChanged{Lot: s.Lots[target.Lot], Reason: s.reason}
	case s.outcome.Allotment.ID != "":
		event.Payload = AllotmentChanged{Cause: s.cause, Allotment: s.outcome.Allotment}
	default:
		event.Payload = RowChanged{Cause: s.cause, Reason: s.reason}
	}
	s.changes.Events = append(s.changes.Events, event)
}

func (s *step) remember() {
	if !s.record.Voided {
		var err error
		if s.record.Result, err = json.Marshal(s.outcome); err != nil {
			panic(err) // only a year beyond 9999 fails, and no request can bring one
		}
	}
	s.Requests[s.record.Key] = *s.record
	s.changes.Requests = append(s.changes.Requests, *s.record)
}

// past checks the time that a caller gives for something that has happened. It stays zero if
// none was given.
func (s *step) past(at time.Time, field string) (time.Time, error) {
	switch {
	case at.After(s.Now.Add(stamp.MaxSkew)):
		return at, apierr.Invalid(field, "is in the future: it is now %s", s.Now.UTC().Format(time.RFC3339))
	case at.After(s.Now):
		return time.Time{}, nil
	default:
		return at, nil
	}
}

// Expiry says when something ends: at a time, after a duration, or never.
type Expiry struct {
	At    time.Time
	TTL   time.Duration
	Never bool
}

func (s *step) deadline(e Expiry, defaultTTL time.Duration) (time.Time, error) {
	switch {
	case e.Never:
		return time.Time{}, nil
	case e.TTL > 0:
		return s.Now.Add(e.TTL).Truncate(time.Microsecond), nil
	case e.At.IsZero():
		return s.Now.Add(defaultTTL), nil
	case e.At.After(s.Now):
		return e.At, nil
	default:
		return e.At, apierr.Invalid("expire_time", "has passed: it is now %s", s.Now.UTC().Format(time.RFC3339))
	}
}
