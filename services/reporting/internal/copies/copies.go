// Package copies keeps what reporting needs beside the ledger: products, warehouses, lots' dates,
// transfers, purchase orders and lead times.
package copies

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/follow"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

const (
	// pageSize is the most that a list gives.
	pageSize    = 1000
	stepTimeout = time.Minute
)

var warehouseKinds = enum.Map[string, inventoryv1.WarehouseKind]()

// Copier reads the other services. Any number may run at once.
type Copier struct {
	Store  *store.Store
	Others *client.Client
	// Refreshed is called whenever the copies have been brought up to date.
	Refreshed func()
}

// Refresh returns when the copies have all that was recorded before it was called, and the shelves all the entries.
func (c Copier) Refresh(ctx context.Context) error {
	progress, err := c.Store.Progress(ctx)
	if err != nil {
		return err
	}
	zone, err := time.LoadLocation(progress.TimeZone)
	if err != nil {
		return err
	}
	// The shelves come first, so that the copies know every delivery that is on them.
	err = c.Store.AddUpShelves(ctx, zone)
	if err != nil {
		return err
	}
	group, reading := errgroup.WithContext(ctx)
	group.Go(func() error { return blame("SKU mapping", c.products().catchUp(reading)) })
	group.Go(func() error { return blame("inventory", inTime(reading, c.copyWarehouses)) })
	group.Go(func() error { return blame("inventory", inTime(reading, c.copyLotDates)) })
	group.Go(func() error { return blame("the transfer service", c.deliveries().catchUp(reading)) })
	group.Go(func() error { return blame("the transfer service", inTime(reading, c.copyLeadTimes)) })
	err = group.Wait()
	if err != nil {
		return err
	}
	err = c.Store.NoteCopied(ctx, progress.ReadThrough)
	c.Refreshed()
	return err
}

// Drop empties the copies for a rebuild.
func (Copier) Drop(ctx context.Context, tx *store.Tx) error { return tx.DropCopies(ctx) }

// blame names the service if it was a call that failed, and not the database.
func blame(service string, err error) error {
	_, isOfCall := status.FromError(err)
	if err == nil || !isOfCall {
		return err
	}
	return follow.Unreadable(service, err)
}

// inTime bounds one step, so that a service which hangs cannot stop the follower for good.
func inTime(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return step(ctx)
}

func (c Copier) copyWarehouses(ctx context.Context) error {
	list := func() ([]store.Warehouse, error) {
		all, err := client.Collect(client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
			return c.Others.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageSize: pageSize, PageToken: token})
		}, (*inventoryv1.ListWarehousesResponse).GetWarehouses))
		return postgres.Convert(all, func(w *inventoryv1.Warehouse) store.Warehouse {
			return store.Warehouse{ID: w.GetId(), Kind: warehouseKinds.Name(w.GetKind()), Name: w.GetName(), Country: w.GetCountry(), TimeZone: w.GetTimeZone()}
		}), err
	}
	return copyWhole(ctx, c.Store, store.SourceWarehouses, list, c.Store.ReplaceWarehouses)
}

func (c Copier) copyLeadTimes(ctx context.Context) error {
	list := func() ([]store.LeadTime, error) {
		all, err := client.Collect(client.All(func(token string) (*transferv1.ListLeadTimesResponse, error) {
			return c.Others.Transfer.ListLeadTimes(ctx, &transferv1.ListLeadTimesRequest{PageSize: pageSize, PageToken: token})
		}, (*transferv1.ListLeadTimesResponse).GetLeadTimes))
		return postgres.Convert(all, func(l *transferv1.LeadTime) store.LeadTime {
			return store.LeadTime{Route: routeOf(l.GetWarehouseId(), l.GetOriginWarehouseId(), l.GetSupplier()), Days: l.GetDays()}
		}), err
	}
	return copyWhole(ctx, c.Store, store.SourceLeadTimes, list, c.Store.ReplaceLeadTimes)
}

// copyWhole is for a list that is short. It is stored only if its digest has changed.
func copyWhole[T any](
	ctx context.Context, s *store.Store, source store.Source, list func() ([]T, error), replace func(context.Context, store.Move, []T) error,
) error {
	for {
		from, err := s.Cursor(ctx, source)
		if err != nil {
			return err
		}
		all, err := list()
		if err != nil {
			return err
		}
		digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", all)))
		if digest == from.Token {
			return nil
		}
		err = replace(ctx, store.Move{From: from, To: store.Cursor{Sequence: from.Sequence + 1, Token: digest}}, all)
		if err != nil {
			return err
		}
	}
}

func (c Copier) copyLotDates(ctx context.Context) error {
	for {
		from, err := c.Store.Cursor(ctx, store.SourceLots)
		if err != nil {
			return err
		}
		read, err := c.Others.Inventory.ReadLotDates(ctx, &inventoryv1.ReadLotDatesRequest{AfterRevision: from.Sequence})
		switch {
		case err != nil:
		case read.GetHeadRevision() < from.Sequence: // inventory was restored from a backup
			err = c.Store.Restart(ctx, from)
		case read.GetThroughRevision() == from.Sequence:
			return nil
		default:
			dates := postgres.Convert(read.GetDates(), func(d *inventoryv1.LotDate) store.LotDate {
				return store.LotDate{SKU: d.GetSku(), Lot: d.GetLot(), ExpiryDate: d.GetExpiryDate()}
			})
			err = c.Store.SaveLotDates(ctx, store.Move{From: from, To: store.Cursor{Sequence: read.GetThroughRevision()}}, dates)
		}
		if err != nil {
			return err
		}
	}
}

func routeOf(warehouse, origin, supplier string) replenishment.Route {
	return replenishment.Route{Warehouse: replenishment.WarehouseID(warehouse), Origin: replenishment.WarehouseID(origin), Supplier: supplier}
}
