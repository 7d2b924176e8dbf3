package store

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

// maxDraftOrders keeps a draft's numbers within one step of the sequence of reservation ids.
const maxDraftOrders = 2047

// Draft is a batch of orders that is decided and encoded before it locks anything, on the rows as
// this replica expects them to be. That work can then go on while the batch before it commits.
// It takes every order for new. CommitDraft stores it only if all of that proves true.
type Draft struct {
	store *Store
	book  *stock.Book
	// before is the draft that is committed first. The rows that it has start as it leaves them.
	before *stock.Book
	// assumed are the rows as the draft found them.
	assumed []stock.Row
	// unchangedWriters are the last writers of the rows that it only reads.
	unchangedWriters map[stock.RowKey]int64

	results []stock.Result
	// created are numbered from 1 in the order of the jobs, and numbers has each one's.
	created []encoded
	numbers map[stock.OrderKey]int64
	ledger  ledgerRows
	events  feed.Packs
}

// NewDraft starts a draft that is to follow another, which may be nil and takes no more jobs.
// It returns nil if this replica is not busy.
func (s *Store) NewDraft(before *Draft) *Draft {
	now, busy := s.known.now()
	if !busy {
		return nil
	}
	d := &Draft{store: s, book: stock.NewBook(), before: stock.NewBook(), numbers: map[stock.OrderKey]int64{}}
	if before != nil {
		d.before = before.book
	}
	d.book.Network, d.book.Now = s.LastNetwork(), now
	if d.before.Now.After(now) {
		d.book.Now = d.before.Now
	}
	return d
}

// Add decides more jobs. It returns false, and the draft is then of no use, unless each is an order
// that is accepted on rows that this replica knows.
func (d *Draft) Add(jobs []stock.Job) bool {
	if len(d.results)+len(jobs) > maxDraftOrders || slices.ContainsFunc(jobs, isNotPlainOrder) {
		return false
	}
	for _, key := range d.book.Plan(jobs).Rows {
		row, found := d.expected(key)
		if !found {
			return false
		}
		d.book.PutRow(row)
		d.assumed = append(d.assumed, row)
	}
	for _, job := range jobs {
		result := d.book.Apply(job)
		if result.Err != nil || result.Replayed {
			return false
		}
		number := int64(len(d.results)) + 1
		reservation, err := encode(result.Reservation, number)
		if err != nil {
			return false
		}
		d.results = append(d.results, result)
		d.created = append(d.created, reservation)
		d.numbers[reservation.OrderKey] = number
	}
	entries, events := d.book.TakeRecord()
	d.ledger.add(entries, func(stock.OrderKey) bool { return true })
	for _, event := range events {
		err := d.events.Add(wire.Event(event))
		if err != nil {
			return false
		}
	}
	return true
}

// isNotPlainOrder is false only for a job that, on a plain row, can do nothing but reserve.
func isNotPlainOrder(job stock.Job) bool {
	reserve, is := job.Command.(*stock.Reserve)
	return !is || reserve.AcceptShortfall || reserve.PreOrder || reserve.Shipped != nil
}

func (d *Draft) expected(key stock.RowKey) (stock.Row, bool) {
	if d.before.Has(key) {
		return d.before.Row(key), true
	}
	row, found := d.store.known.row(key)
	return row.Row, found && !row.seen.After(d.book.Now) // or the row's entries would go back in time
}
