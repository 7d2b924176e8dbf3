package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// Source names a feed that is followed.
type Source string

const (
	Inventory  Source = "inventory"
	SKUMapping Source = "sku_mapping"
)

// ErrOvertaken means that SKU mapping has changed since it gave an answer, and that the change has
// already been applied here, or that a connection has changed since it was read. Ask again.
var ErrOvertaken = errors.New("SKU mapping has changed meanwhile")

// unmappedDelay lets a run of edits share one attempt at the orders that wait for a mapping.
const unmappedDelay = 500 * time.Millisecond

// Key names a listing.
type Key struct {
	Channel listing.ChannelID
	SKU     sku.Listing
}

// Edit is a listing as SKU mapping had it at one of its events.
type Edit struct {
	Key
	IDs                        listing.Items
	PlatformFulfilled, Deleted bool
	Sequence                   int64
}

// Changes are what some events of a feed call for.
type Changes struct {
	SKUs, Dependencies []string
	Channels           []listing.ChannelID
	Edits              []Edit
}

// Cursor is nil until a feed is followed.
func (s *Store) Cursor(ctx context.Context, source Source) (*int64, error) {
	return queries.GetCursor(ctx, s.db.Keyed, string(source))
}

// Restart follows a feed from its head, and has every channel scanned for what was missed.
func (s *Store) Restart(ctx context.Context, source Source, head int64) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.SaveCursor(ctx, tx, sqlc.SaveCursorParams{Feed: string(source), Sequence: &head})
		if err != nil {
			return err
		}
		return queries.RescanAll(ctx, tx)
	})
}

// Follow marks the listings that the events up to sequence affect, and moves the cursor with that.
func (s *Store) Follow(ctx context.Context, source Source, sequence int64, changes Changes) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		cursor, err := queries.LockCursor(ctx, tx, string(source))
		if err != nil || cursor != nil && *cursor >= sequence {
			return err
		}
		affected, err := findAffected(ctx, tx, source, changes)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		postgres.Queue(&batch, queries.SaveCursor, sqlc.SaveCursorParams{Feed: string(source), Sequence: &sequence})
		postgres.Queue(&batch, queries.RescanChannels, postgres.Texts(changes.Channels))
		if source == SKUMapping {
			postgres.Queue(&batch, queries.WakeUnmappedOrders, unmappedDelay)
		}
		queueMark(&batch, affected, listing.Mark{Urgent: true, Resolve: source == SKUMapping})
		queueEdits(&batch, changes.Edits, false)
		queueReviews(&batch, postgres.Column(changes.Edits, func(e *Edit) Key { return e.Key }))
		return tx.SendBatch(ctx, &batch).Close()
	})
}

func findAffected(ctx context.Context, tx pgx.Tx, source Source, changes Changes) ([]Key, error) {
	if err := queries.AllowBitmaps(ctx, tx); err != nil {
		return nil, err
	}
	if source == SKUMapping {
		rows, err := queries.FindByDependencies(ctx, tx, changes.Dependencies)
		return postgres.Convert(rows, func(row sqlc.FindByDependenciesRow) Key { return Key{row.ChannelID, row.ListingSKU} }), err
	}
	rows, err := queries.FindBySKUs(ctx, tx, changes.SKUs)
	return postgres.Convert(rows, func(row sqlc.FindBySKUsRow) Key { return Key{row.ChannelID, row.ListingSKU} }), err
}

func queueMark(batch *pgx.Batch, keys []Key, mark listing.Mark) {
	if len(keys) == 0 {
		return
	}
	postgres.Queue(batch, queries.Mark, sqlc.MarkParams{
		Channels: postgres.Column(keys, func(k *Key) string { return string(k.Channel) }),
		Names:    postgres.Column(keys, func(k *Key) string { return string(k.SKU) }),
		Urgent:   mark.Urgent, Resolve: mark.Resolve, Recheck: mark.Recheck, Traded: mark.Traded,
	})
}

func queueEdits(batch *pgx.Batch, edits []Edit, recheck bool) {
	slices.SortStableFunc(edits, func(a, b Edit) int { return compareKeys(a.Key, b.Key) })
	for _, e := range edits {
		if e.Deleted {
			postgres.Queue(batch, queries.DeleteListing, sqlc.DeleteListingParams{Channel: e.Channel, Listing: e.SKU, Sequence: e.Sequence})
		} else {
			postgres.Queue(batch, queries.SetListing, sqlc.SetListingParams{
				Channel: e.Channel, Listing: e.SKU, IDs: e.IDs, PlatformFulfilled: e.PlatformFulfilled, Sequence: e.Sequence, Recheck: recheck,
			})
		}
	}
}

// asOf stores an answer of SKU mapping, unless a later edit has been applied and could not see it.
func (s *Store) asOf(ctx context.Context, sequence int64, queue func(*pgx.Batch)) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		cursor, err := queries.ShareCursor(ctx, tx, string(SKUMapping))
		if err != nil || cursor == nil || *cursor > sequence {
			return cmp.Or(err, ErrOvertaken)
		}
		var batch pgx.Batch
		queue(&batch)
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// Scan stores a page of a channel's listings, and has each read back.
func (s *Store) Scan(ctx context.Context, edits []Edit, sequence int64) error {
	return s.asOf(ctx, sequence, func(batch *pgx.Batch) { queueEdits(batch, edits, true) })
}

// DropUnseen takes the listings that a scan did not find for deleted, given the sequence of its first page.
func (s *Store) DropUnseen(ctx context.Context, channel listing.ChannelID, sequence int64) error {
	return queries.DeleteUnseen(ctx, s.db.Keyed, sqlc.DeleteUnseenParams{Channel: channel, Sequence: sequence})
}
