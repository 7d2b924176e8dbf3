package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

func toSite(row sqlc.Site) task.Site {
	warehouses := postgres.Convert(row.WarehouseIDs, func(id string) task.WarehouseID { return task.WarehouseID(id) })
	return task.Site{ID: row.ID, Name: row.Name, Warehouses: warehouses, Revision: row.Revision}
}

// CreateSite stores a site, unless it is there already, and returns it as stored.
func (s *Store) CreateSite(ctx context.Context, site task.Site) (stored task.Site, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		inserted, err := queries.InsertSite(ctx, tx, sqlc.InsertSiteParams{ID: site.ID, Name: site.Name, WarehouseIDs: postgres.Texts(site.Warehouses)})
		if err != nil {
			return err
		}
		stored, err = getSite(ctx, tx, site.ID)
		switch {
		case err != nil:
			return err
		case inserted == 1:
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
	err = s.underLock(ctx, id, func(ctx context.Context, tx pgx.Tx, current task.Site) (err error) {
		site, err = edit(current)
		site.Revision = current.Revision
		if err != nil || site.Same(current) {
			return err
		}
		if err := site.Revision.Check(etag); err != nil {
			return err
		}
		site.Revision++
		err = queries.SaveSite(ctx, tx, sqlc.SaveSiteParams{ID: id, Name: site.Name, WarehouseIDs: postgres.Texts(site.Warehouses), Revision: site.Revision})
		if err != nil {
			return err
		}
		return announce(ctx, tx, &dispatchv1.Event{Caller: string(caller.From(ctx)), Payload: &dispatchv1.Event_SiteSet{SiteSet: wire.Site(site)}})
	})
	return site, err
}

func (s *Store) Site(ctx context.Context, id task.SiteID) (task.Site, error) {
	return getSite(ctx, s.db.Keyed, id)
}

func getSite(ctx context.Context, db postgres.Querier, id task.SiteID) (task.Site, error) {
	row, err := queries.GetSite(ctx, db, id)
	return toSite(row), postgres.IfNoRows(err, id.NotFound())
}

// siteChange is a transaction that holds a site's lock.
type siteChange func(context.Context, pgx.Tx, task.Site) error

func (s *Store) underLock(ctx context.Context, id task.SiteID, change siteChange) (err error) {
	WhileLocked(ctx, func() bool {
		err = s.tryUnderLock(ctx, id, change)
		return IsLocked(err)
	})
	return err
}

func (s *Store) tryUnderLock(ctx context.Context, id task.SiteID, change siteChange) error {
	held, err := s.findHeld(ctx, id)
	if err != nil {
		return err
	}
	err = held.refusal(siteKey(id))
	if err != nil {
		return err
	}
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		var site task.Site
		queueLockSites(&batch, []task.SiteID{id}, func(locked task.Site) { site = locked })
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		if site.ID == "" {
			return id.NotFound()
		}
		return change(ctx, tx, site)
	})
	if postgres.LockTimedOut(err) {
		s.suspects.add(siteKey(id))
		return &LockedError{Key: siteKey(id)}
	}
	return err
}

// announce is the last step of a siteChange.
func announce(ctx context.Context, tx pgx.Tx, event *dispatchv1.Event) error {
	var batch pgx.Batch
	err := queueEvents(&batch, event)
	if err != nil {
		return err
	}
	return tx.SendBatch(ctx, &batch).Close()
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
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListSites, sqlc.ListSitesParams{After: p.After, MaxRows: int64(p.Limit())}, toSite)
}

// EditRider stores the profile that edit makes of the rider, who is nil if new.
func (s *Store) EditRider(ctx context.Context, key task.RiderKey, etag string, edit func(*task.Rider) (task.Profile, error)) (task.Rider, error) {
	rider := task.Rider{RiderKey: key}
	err := s.underLock(ctx, key.Site, func(ctx context.Context, tx pgx.Tx, _ task.Site) error {
		var current *task.Rider
		row, err := queries.GetRider(ctx, tx, sqlc.GetRiderParams{Site: key.Site, ID: key.ID})
		if err == nil {
			rider = toRider(row)
			current = new(rider)
		} else if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		rider.Profile, err = edit(current)
		if err != nil || (current != nil && current.Profile == rider.Profile) {
			return err
		}
		if err := rider.Revision.Check(etag); err != nil {
			return err
		}
		rider.Revision++
		err = queries.SaveRider(ctx, tx, sqlc.SaveRiderParams{
			Site: key.Site, ID: key.ID, Name: rider.Name, OnShift: rider.OnShift, Capacity: rider.Capacity, Revision: rider.Revision,
		})
		if err != nil {
			return err
		}
		return announce(ctx, tx, &dispatchv1.Event{Caller: string(caller.From(ctx)), Payload: &dispatchv1.Event_RiderSet{RiderSet: wire.Rider(rider)}})
	})
	return rider, err
}

func (s *Store) Rider(ctx context.Context, key task.RiderKey) (task.Rider, error) {
	row, err := queries.GetRider(ctx, s.db.Keyed, sqlc.GetRiderParams{Site: key.Site, ID: key.ID})
	return toRider(row), postgres.IfNoRows(err, key.NotFound())
}

func (s *Store) Riders(ctx context.Context, p page.Page[task.RiderID], site task.SiteID) (feed.Listed[task.Rider], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListRiders, sqlc.ListRidersParams{Site: site, After: p.After, MaxRows: int64(p.Limit())}, toRider)
}

func toRider(row sqlc.Rider) task.Rider {
	return task.Rider{
		RiderKey: task.RiderKey{Site: row.SiteID, ID: row.ID},
		Profile:  task.Profile{Name: row.Name, OnShift: row.OnShift, Capacity: row.Capacity},
		Revision: row.Revision, OpenTasks: row.OpenTasks, LastPush: row.LastPush, AssignTime: row.AssignTime,
	}
}
