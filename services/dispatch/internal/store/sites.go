package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

var scanSite = pgx.RowToStructByPos[task.Site]

// CreateSite stores a site, unless it is there already, and returns it as stored.
func (s *Store) CreateSite(ctx context.Context, site task.Site) (stored task.Site, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		inserted, err := tx.Exec(ctx, queries.Get("insert_site"), site.ID, site.Name, postgres.Texts(site.Warehouses))
		if err != nil {
			return err
		}
		stored, err = getSite(ctx, tx, site.ID)
		switch {
		case err != nil:
			return err
		case inserted.RowsAffected() == 1:
			return feed.Append(ctx, tx, &dispatchv1.Event{Caller: string(caller.From(ctx)), Payload: &dispatchv1.Event_SiteCreated{SiteCreated: wire.Site(stored)}})
		case !stored.Same(site):
			return &apierr.ExistsError{Kind: "site", ID: string(site.ID)}
		default:
			return nil
		}
	})
	return stored, err
}

// EditSite stores what edit makes of a site, under its lock.
func (s *Store) EditSite(ctx context.Context, id task.SiteID, etag string, edit func(task.Site) (task.Site, error)) (site task.Site, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		current, err := lockSite(ctx, tx, id)
		if err != nil {
			return err
		}
		site, err = edit(current)
		site.Revision = current.Revision
		if err != nil || site.Same(current) {
			return err
		}
		if err := site.Revision.Check(etag); err != nil {
			return err
		}
		site.Revision++
		_, err = tx.Exec(ctx, queries.Get("save_site"), id, site.Name, postgres.Texts(site.Warehouses), site.Revision)
		if err != nil {
			return err
		}
		return feed.Append(ctx, tx, &dispatchv1.Event{Caller: string(caller.From(ctx)), Payload: &dispatchv1.Event_SiteSet{SiteSet: wire.Site(site)}})
	})
	return site, err
}

func (s *Store) Site(ctx context.Context, id task.SiteID) (task.Site, error) {
	return getSite(ctx, s.db.Keyed, id)
}

func getSite(ctx context.Context, db postgres.Querier, id task.SiteID) (task.Site, error) {
	return postgres.One(ctx, db, scanSite, id.NotFound(), queries.Get("get_site"), id)
}

func lockSite(ctx context.Context, tx pgx.Tx, id task.SiteID) (task.Site, error) {
	return postgres.One(ctx, tx, scanSite, id.NotFound(), queries.Get("lock_sites"), []string{string(id)})
}

// CheckExists fails unless the key's site, and its rider if it names one, exist.
func (s *Store) CheckExists(ctx context.Context, key task.RiderKey) error {
	_, err := getSite(ctx, s.db.Keyed, key.Site)
	if err == nil && key.ID != "" {
		_, err = s.Rider(ctx, key)
	}
	return err
}

func (s *Store) Sites(ctx context.Context, p page.Page[task.SiteID]) (feed.Listed[task.Site], error) {
	return feed.List(ctx, s.db.Reports, scanSite, queries.Get("list_sites"), p.After, p.Limit())
}

// EditRider stores the profile that edit makes of the rider, who is nil if new.
func (s *Store) EditRider(ctx context.Context, key task.RiderKey, etag string, edit func(*task.Rider) (task.Profile, error)) (task.Rider, error) {
	rider := task.Rider{RiderKey: key}
	err := postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := lockSite(ctx, tx, key.Site); err != nil {
			return err
		}
		found, err := postgres.Select(ctx, tx, scanRider, queries.Get("get_rider"), key.Site, key.ID)
		if err != nil {
			return err
		}
		var current *task.Rider
		if len(found) > 0 {
			rider, current = found[0], &found[0]
		}
		rider.Profile, err = edit(current)
		if err != nil || (current != nil && current.Profile == rider.Profile) {
			return err
		}
		if err := rider.Revision.Check(etag); err != nil {
			return err
		}
		rider.Revision++
		_, err = tx.Exec(ctx, queries.Get("save_rider"), key.Site, key.ID, rider.Name, rider.OnShift, rider.Capacity, rider.Revision)
		if err != nil {
			return err
		}
		return feed.Append(ctx, tx, &dispatchv1.Event{Caller: string(caller.From(ctx)), Payload: &dispatchv1.Event_RiderSet{RiderSet: wire.Rider(rider)}})
	})
	return rider, err
}

func (s *Store) Rider(ctx context.Context, key task.RiderKey) (task.Rider, error) {
	return postgres.One(ctx, s.db.Keyed, scanRider, key.NotFound(), queries.Get("get_rider"), key.Site, key.ID)
}

func (s *Store) Riders(ctx context.Context, p page.Page[task.RiderID], site task.SiteID) (feed.Listed[task.Rider], error) {
	return feed.List(ctx, s.db.Reports, scanRider, queries.Get("list_riders"), site, p.After, p.Limit())
}

func scanRider(row pgx.CollectableRow) (r task.Rider, err error) {
	err = row.Scan(&r.Site, &r.ID, &r.Name, &r.OnShift, &r.Capacity, &r.OpenTasks, &r.LastPush, postgres.ScanTime(&r.AssignTime), &r.Revision)
	return r, err
}
