package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

type selectingRequest interface {
	GetWarehouseId() string
	GetSku() string
}

func readSelection(fields *apierr.Fields, request selectingRequest) store.Selection {
	return store.Selection{Warehouse: costing.WarehouseID(request.GetWarehouseId()), SKU: fields.OptionalMaster(request.GetSku(), "sku")}
}

// checkWarehouse refuses a selection whose warehouse does not exist.
func (s *Server) checkWarehouse(ctx context.Context, selection store.Selection) error {
	if selection.Warehouse == "" {
		return nil
	}
	_, err := s.Others.Inventory.GetWarehouse(ctx, &inventoryv1.GetWarehouseRequest{WarehouseId: string(selection.Warehouse)})
	return apierr.Relay("inventory", err)
}

type periodRequest interface {
	GetFromTime() *timestamppb.Timestamp
	GetUntilTime() *timestamppb.Timestamp
}

// readPeriod leaves zero the times that a request leaves out.
func readPeriod(fields *apierr.Fields, request periodRequest) store.Period {
	return store.Period{From: fields.Time(request.GetFromTime(), "from_time"), Until: fields.Time(request.GetUntilTime(), "until_time")}
}

// completePeriod ends a period now, and starts it with the month in which it ends, unless it says otherwise.
func completePeriod(ctx context.Context, snapshot store.Snapshot, asked store.Period) (_ store.Period, err error) {
	period := store.Period{From: asked.From, Until: cmp.Or(asked.Until, snapshot.Now.Add(time.Microsecond))}
	if period.From.IsZero() {
		period.From, err = snapshot.MonthStart(ctx, period.Until.Add(-time.Microsecond))
		return period, err
	}
	if period.Until.Before(period.From) {
		return period, apierr.Invalid("from_time", "is after the period's end, which is %s", period.Until.UTC().Format(time.RFC3339))
	}
	return period, nil
}

// checkZone refuses a name that is not that of a time zone.
func (s *Server) checkZone(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	refusal := apierr.Invalid("time_zone", "%.60q is not a time zone that is known here: name a city, such as Asia/Shanghai or Europe/Paris", name)
	zone, err := time.LoadLocation(name)
	if err != nil {
		return refusal
	}
	isKnown, err := s.Store.KnowsZone(ctx, zone)
	if err != nil {
		return err
	}
	if !isKnown {
		return refusal
	}
	return nil
}
