package follow

import (
	"context"
	"errors"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

// maxClosingAttempts is how often a closing is tried that others keep getting ahead of.
const maxClosingAttempts = 3

// decision gives the closing that is called for, or nil if nothing is to change.
type decision func(context.Context, *store.Tx) (*books.Closing, error)

// CloseMonth fixes the figures up to a month's end, with everything that was recorded before the call.
func (f *Follower) CloseMonth(ctx context.Context, month books.Month) (books.Progress, error) {
	return f.changeClosing(ctx, func(_ context.Context, tx *store.Tx) (*books.Closing, error) {
		return f.Settings.Close(tx.Progress, month)
	})
}

// ReopenMonth lets a month change again, and moves into it what had been booked later.
func (f *Follower) ReopenMonth(ctx context.Context, month books.Month) (books.Progress, error) {
	return f.changeClosing(ctx, func(ctx context.Context, tx *store.Tx) (*books.Closing, error) {
		firstBooked, err := tx.FirstBooked(ctx)
		if err != nil {
			return nil, err
		}
		return f.Settings.Reopen(tx.Progress, month, firstBooked)
	})
}

func (f *Follower) changeClosing(ctx context.Context, decide decision) (books.Progress, error) {
	for range maxClosingAttempts {
		err := f.awaitTurn(ctx)
		if err != nil {
			return books.Progress{}, err
		}
		progress, err := f.tryClosing(ctx, decide)
		if !errors.Is(err, errOvertaken) {
			return progress, err
		}
	}
	return books.Progress{}, &books.BehindError{Why: "other months are being closed or reopened"}
}

// tryClosing calls the transfer service inside the transaction, since the copy must stay at the closing's cursors until it is applied.
func (f *Follower) tryClosing(ctx context.Context, decide decision) (progress books.Progress, err error) {
	var unrecorded error
	err = f.Store.Change(ctx, func(ctx context.Context, tx *store.Tx) error {
		defer func() { progress = tx.Progress }()
		closing, err := decide(ctx, tx)
		if err != nil || closing == nil {
			return err
		}
		closing.Sequence, unrecorded = f.Sources.recordClosing(ctx, *closing, tx.Progress.Closing.Sequence)
		if unrecorded != nil {
			// It may have been recorded after all. A round that is under way would not know, and read past it.
			tx.Progress.Revision++
			return nil
		}
		return f.apply(ctx, tx, *closing)
	})
	return progress, errors.Join(err, unrecorded)
}

// apply closes or reopens months in a copy that is fully valued, and leaves it so.
func (f *Follower) apply(ctx context.Context, tx *store.Tx, closing books.Closing) error {
	last := tx.Progress.Closing
	if closing.LedgerTime.After(tx.Progress.LatestRecordTime) {
		f.Log.WarnContext(ctx, "inventory has lost entries that months were closed with: check those months' figures", "closed_until", closing.Until)
	}
	tx.Progress = f.Settings.Mark(tx.Progress.After(closing))
	if !closing.Reopens(last) {
		return nil
	}
	err := tx.Rebook(ctx)
	if err != nil {
		return err
	}
	return f.settle(ctx, tx)
}
