package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Source names a feed that is followed.
type Source string

const (
	Inventory  Source = "inventory"
	SKUMapping Source = "sku_mapping"
)

// ErrOvertaken means that SKU mapping has changed since it gave an answer, and that the change has
// already been applied here. Ask again.
var ErrOvertaken = errors.New("SKU mapping has changed meanwhile")

// Key names a listing.
type Key struct {
	Channel listing.ChannelID
	SKU     sku.Listing
}

// Edit is a listing as SKU mapping had it at one of its events.
type Edit struct {
	Key
	IDs                        listing.IDs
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
	return postgres.One(ctx, s.db.Keyed, pgx.RowTo[*int64], nil, queries.Get("get_cursor"), source)
}

// Restart follows a feed from its head, and has every channel scanned for what was missed.
func (s *Store) Restart(ctx context.Context, source Source, head int64) error {
	var batch pgx.Batch
	batch.Queue(queries.Get("save_cursor"), source, head)
	batch.Queue(queries.Get("rescan_all"))
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// Follow marks the listings that the events up to sequence affect, and moves the cursor with that.
func (s *Store) Follow(ctx context.Context, source Source, sequence int64, changes Changes) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		cursor, err := postgres.One(ctx, tx, pgx.RowTo[int64], nil, queries.Get("lock_cursor"), source)
		if cursor >= sequence || err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(queries.Get("save_cursor"), source, sequence)
		batch.Queue(queries.Get("rescan_channels"), postgres.Texts(changes.Channels))
		find, keys := "find_by_skus", changes.SKUs
		if source == SKUMapping {
			find, keys = "find_by_dependencies", changes.Dependencies
			batch.Queue(queries.Get("wake_unmapped_orders"))
		}
		if _, err := tx.Exec(ctx, queries.Get("allow_bitmaps")); err != nil {
			return err
		}
		affected, err := postgres.Select(ctx, tx, pgx.RowToStructByPos[Key], queries.Get(find), keys)
		if err != nil {
			return err
		}
		queueMark(&batch, affected, listing.Mark{Urgent: true, Resolve: source == SKUMapping})
		queueEdits(&batch, changes.Edits, false)
		return tx.SendBatch(ctx, &batch).Close()
	})
}

func queueMark(batch *pgx.Batch, keys []Key, mark listing.Mark) {
	if len(keys) > 0 {
		batch.Queue(queries.Get("mark"), postgres.Column(keys, func(k *Key) string { return string(k.Channel) }),
			postgres.Column(keys, func(k *Key) string { return string(k.SKU) }), mark.Urgent, mark.Resolve, mark.Recheck)
	}
}

func queueEdits(batch *pgx.Batch, edits []Edit, recheck bool) {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.SKU, b.SKU)) })
	for _, e := range edits {
		if e.Deleted {
			batch.Queue(queries.Get("delete_listing"), e.Channel, e.SKU, e.Sequence)
		} else {
			batch.Queue(queries.Get("set_listing"), e.Channel, e.SKU, e.IDs, e.PlatformFulfilled, e.Sequence, recheck)
		}
	}
}

// asOf stores an answer of SKU mapping, unless a later edit has been applied and could not see it.
func (s *Store) asOf(ctx context.Context, sequence int64, queue func(*pgx.Batch)) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		cursor, err := postgres.One(ctx, tx, pgx.RowTo[*int64], nil, queries.Get("share_cursor"), SKUMapping)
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

// DropUnseen deletes the listings that a scan did not find, given the sequence of its first page.
func (s *Store) DropUnseen(ctx context.Context, channel listing.ChannelID, sequence int64) error {
	return s.exec(ctx, "delete_unseen", channel, sequence)
}
