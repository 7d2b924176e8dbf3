package follow

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

const (
	// batchEntries is how many entries are replayed at a time. A SKU with more is replayed in parts.
	batchEntries = 10_000
	// circlePasses is how many passes shares get to settle. They take one for each transfer or kit that the
	// same goods have been through. Beyond it they are taken to chase each other, and stop going by cost.
	circlePasses = 1000
	// maxPasses leaves as many again for that to take effect.
	maxPasses = 2 * circlePasses
)

// phase is where a sweep is in its pass.
type phase int

const (
	replaying phase = iota
	spreading
	settled
)

// sweep values what is stale. Each pass replays the stale SKUs and then spreads the stale documents, which may make SKUs stale again.
type sweep struct {
	log    *slog.Logger
	phase  phase
	passes int
	// fromSKU and fromDocument are where the pass goes on.
	fromSKU      sku.Master
	fromDocument costing.Document
	room         int
}

func (f *Follower) newSweep() *sweep { return &sweep{log: f.Log, room: batchEntries} }

func (s *sweep) isSettled() bool { return s.phase == settled }

// settle values all that is stale within one transaction.
func (f *Follower) settle(ctx context.Context, tx *store.Tx) error {
	work := f.newSweep()
	for !work.isSettled() {
		if f.isStopping.Load() {
			return errStopping
		}
		err := work.step(ctx, tx)
		if err != nil {
			return err
		}
	}
	return nil
}

// step does one batch. If the sweep is then settled, nothing is stale in tx.
func (s *sweep) step(ctx context.Context, tx *store.Tx) error {
	if s.phase == replaying {
		return s.replay(ctx, tx)
	}
	return s.spread(ctx, tx)
}

func (s *sweep) replay(ctx context.Context, tx *store.Tx) error {
	histories, err := tx.StaleHistories(ctx, s.fromSKU, s.room)
	if err != nil {
		return err
	}
	if len(histories) == 0 {
		s.phase, s.fromSKU = spreading, ""
		return nil
	}
	s.fromSKU = histories[len(histories)-1].SKU
	var valuations []books.Valuation
	for _, history := range histories {
		valuation, err := history.Replay()
		if err != nil {
			return err
		}
		if !valuation.IsEmpty() {
			valuations = append(valuations, valuation)
		}
	}
	if len(valuations) == 0 { // no checkpoint is in reach, as when all the entries have one time
		s.room *= 2
		return nil
	}
	s.room = batchEntries
	return revise(ctx, tx, valuations)
}

func revise(ctx context.Context, tx *store.Tx, valuations []books.Valuation) error {
	stored, err := tx.StoredFor(ctx, valuations)
	if err != nil {
		return err
	}
	revisions := make([]books.Revision, len(valuations))
	for i, v := range valuations {
		revisions[i] = v.Revise(stored.Postings[v.SKU], stored.Parts[v.SKU], tx.Progress.Closing.Until)
	}
	return tx.Revise(ctx, revisions)
}

func (s *sweep) spread(ctx context.Context, tx *store.Tx) error {
	sheets, err := tx.StaleSheets(ctx, s.fromDocument)
	if err != nil {
		return err
	}
	if len(sheets) == 0 {
		return s.endPass(ctx, tx)
	}
	first := sheets[0].Document
	if s.passes >= maxPasses {
		return &books.BehindError{Why: fmt.Sprintf("the costs of %s %q do not settle", first.Kind, first.ID)}
	}
	isCircle := s.passes >= circlePasses
	if isCircle {
		s.log.WarnContext(ctx, "costs depend on each other in a circle, and are not shared by cost", "kind", first.Kind, "id", first.ID, "documents", len(sheets))
	}
	s.fromDocument = sheets[len(sheets)-1].Document
	respreads := make([]books.Respread, len(sheets))
	for i, sheet := range sheets {
		respreads[i], err = sheet.Respread(tx.Progress.Currency, isCircle)
		if err != nil {
			return err
		}
	}
	return tx.Respread(ctx, respreads)
}

func (s *sweep) endPass(ctx context.Context, tx *store.Tx) error {
	isStale, err := tx.IsAnythingStale(ctx)
	if err != nil {
		return err
	}
	s.passes++
	s.phase, s.fromDocument = settled, costing.Document{}
	if isStale {
		s.phase = replaying
	}
	return nil
}
