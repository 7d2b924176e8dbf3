package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/access"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

// editor has the catalog to itself. It tries edits on a draft, and stores those that hold at the end.
type editor struct {
	tx     pgx.Tx
	caller caller.ID
	scope  access.Scope
	head   int64
	now    time.Time

	graph   catalog.Graph
	draft   *catalog.Draft
	lookups lookups
	readers *catalog.Readers

	products         []catalog.Product
	listings         []listingRow
	oldUses, newUses []use
	// after holds statements that must follow the products and listings.
	after    pgx.Batch
	events   []*skumappingv1.Event
	subjects []catalog.Ref
}

type use struct{ part, user catalog.Ref }

// edit runs change and stores what it did.
func (s *Store) edit(ctx context.Context, change func(context.Context, *editor) error) error {
	return s.inTurn(ctx, func() error { return postgres.Write(ctx, s.pool, s.editing(change)) })
}

// inTurn runs write as one of at most maxEditors.
func (s *Store) inTurn(ctx context.Context, write func() error) error {
	select {
	case s.editors <- struct{}{}:
		defer func() { <-s.editors }()
		return write()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// rehearse runs change on a snapshot, and stores nothing.
func (s *Store) rehearse(ctx context.Context, change func(context.Context, *editor) error) error {
	return postgres.LongSnapshot(ctx, s.pool, func(tx pgx.Tx) error {
		e, err := s.newEditor(ctx, tx)
		if err != nil {
			return err
		}
		return change(ctx, e)
	})
}

func (s *Store) editing(change func(context.Context, *editor) error) func(context.Context, pgx.Tx) error {
	return func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LockCatalog(ctx, tx)
		if err != nil {
			return err
		}
		e, err := s.newEditor(ctx, tx)
		if err != nil {
			return err
		}
		if err := change(ctx, e); err != nil {
			return err
		}
		return e.save(ctx)
	}
}

func (s *Store) newEditor(ctx context.Context, tx pgx.Tx) (*editor, error) {
	bounds, err := feed.ReadBounds(ctx, tx)
	return &editor{
		tx: tx, caller: caller.From(ctx), scope: access.ScopeFrom(ctx), head: bounds.Head, now: bounds.Time, graph: catalog.Graph{}, readers: &s.readers,
	}, err
}

// openDraft loads what it takes to judge edits of some things into new parts.
func (e *editor) openDraft(ctx context.Context, edited, parts []catalog.Ref) error {
	users, err := usersOf(ctx, e.tx, edited)
	if err != nil {
		return err
	}
	err = completeGraph(ctx, e.tx, e.graph, slices.Concat(users, parts)...)
	e.draft = catalog.NewDraft(e.graph)
	return err
}

func (e *editor) nextRevision() catalog.Revision {
	return catalog.Revision(e.head + int64(len(e.events)) + 1)
}

func (e *editor) announce(subject catalog.Ref, event *skumappingv1.Event) {
	event.Caller, event.Invalidates = string(e.caller), []string{subject.CacheKey()}
	e.events, e.subjects = append(e.events, event), append(e.subjects, subject)
}

func (e *editor) redefine(ref catalog.Ref, before, after catalog.Definition) error {
	if err := e.keepInScope(ref, before, after); err != nil {
		return err
	}
	err := e.draft.Define(ref, after)
	if err != nil {
		return err
	}
	for _, part := range before.Parts() {
		e.oldUses = append(e.oldUses, use{part, ref})
	}
	for _, part := range after.Parts() {
		e.newUses = append(e.newUses, use{part, ref})
	}
	return nil
}

// putProduct replaces current, which has no SKU if it is new. An edit that changes nothing is a
// retry, and passes whatever its etag.
func (e *editor) putProduct(current, next catalog.Product, etag string) (catalog.Product, error) {
	changed := mask.Changed(wire.Product(current), wire.Product(next), "etag")
	if len(changed) == 0 {
		return current, nil
	}
	if err := current.Revision.Check(etag); err != nil {
		return current, err
	}
	if err := e.redefine(next.Ref(), catalog.Definition{Components: current.Components}, catalog.Definition{Components: next.Components}); err != nil {
		return current, err
	}
	next.Revision = e.nextRevision()
	e.products = append(e.products, next)
	e.announce(next.Ref(), &skumappingv1.Event{ChangedFields: changed, Payload: &skumappingv1.Event_ProductSet{ProductSet: wire.Product(next)}})
	return next, nil
}

// putListing is putProduct for a listing, which each editor puts at most once.
func (e *editor) putListing(current, next catalog.Listing, etag string) (_ catalog.Listing, changed []string, err error) {
	changed = mask.Changed(wire.Listing(current), wire.Listing(next), "etag")
	lookup := e.lookups[next.Channel]
	if _, known := lookup.Known(next.SKU); known && len(changed) == 0 {
		return current, nil, nil
	}
	if err := current.Revision.Check(etag); err != nil {
		return current, nil, err
	}
	if err := e.redefine(next.Ref(), current.Definition, next.Definition); err != nil {
		return current, nil, err
	}
	next.Revision = e.nextRevision()
	lookup.Put(next)
	e.listings = append(e.listings, newListingRow(next, lookup.Readings))
	e.announce(next.Ref(), &skumappingv1.Event{ChangedFields: changed, Payload: &skumappingv1.Event_ListingSet{ListingSet: wire.Listing(next)}})
	return next, changed, nil
}

func (e *editor) save(ctx context.Context) error {
	var batch pgx.Batch
	err := queueRows(&batch, queries.SaveProducts, e.products)
	if err != nil {
		return err
	}
	err = queueRows(&batch, queries.SaveListings, e.listings)
	if err != nil {
		return err
	}
	if len(e.oldUses) > 0 {
		postgres.Queue(&batch, queries.RemoveUses, sqlc.RemoveUsesParams(useColumns(e.oldUses)))
	}
	if len(e.newUses) > 0 {
		postgres.Queue(&batch, queries.AddUses, useColumns(e.newUses))
	}
	batch.QueuedQueries = append(batch.QueuedQueries, e.after.QueuedQueries...)
	err = feed.QueueAppend(&batch, e.events...)
	if err != nil {
		return err
	}
	channels, codes := columns(e.subjects)
	postgres.Queue(&batch, queries.CopyToHistory, sqlc.CopyToHistoryParams{Head: e.head, Channels: channels, Codes: codes})
	return e.tx.SendBatch(ctx, &batch).Close()
}

// queueRows adds a statement that takes its rows as JSON, if there are any.
func queueRows[R any](batch *pgx.Batch, statement func(context.Context, sqlc.DBTX, []byte) error, rows []R) error {
	if len(rows) == 0 {
		return nil
	}
	encoded, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	postgres.Queue(batch, statement, encoded)
	return nil
}

func useColumns(uses []use) (params sqlc.AddUsesParams) {
	params.PartChannels, params.PartCodes = columns(postgres.Convert(uses, func(u use) catalog.Ref { return u.part }))
	params.UserChannels, params.UserCodes = columns(postgres.Convert(uses, func(u use) catalog.Ref { return u.user }))
	return params
}
