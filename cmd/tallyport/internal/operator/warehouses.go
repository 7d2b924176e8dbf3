package operator

import (
	"cmp"
	"context"
	"os"
	"strings"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/enum"
)

var warehouseKinds = enum.Map[string, inventoryv1.WarehouseKind]()

// SetWarehouse creates a warehouse, or changes the fields that its flags give.
type SetWarehouse struct {
	Remote           `embed:""`
	ID               string  `arg:"" name:"warehouse" help:"The warehouse's id."`
	Kind             *string `and:"place" enum:"domestic,bonded,consolidation,overseas-3pl,platform" placeholder:"KIND" help:"For a new one: ${enum}."`
	Country          *string `and:"place" placeholder:"CODE" help:"For a new one: its country, such as US."`
	Name             *string `placeholder:"TEXT" help:"What people call it."`
	TimeZone         *string `placeholder:"ZONE" help:"The zone by which its lots expire, such as America/Los_Angeles. Empty for its country's."`
	MinShelfLifeDays *int32  `placeholder:"DAYS" help:"Block lots that have fewer days left."`
}

func (s *SetWarehouse) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	request := s.request()
	set, err := c.Inventory.SetWarehouse(ctx, request)
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND && s.Kind != nil {
		request.UpdateMask = nil // a mask is only for one that exists
		set, err = c.Inventory.SetWarehouse(ctx, request)
	}
	if err != nil {
		return err
	}
	return printWarehouses(set.GetWarehouse())
}

// request names each given field in its mask, so that an empty value clears it.
func (s *SetWarehouse) request() *inventoryv1.SetWarehouseRequest {
	warehouse := &inventoryv1.Warehouse{Id: s.ID}
	var paths []string
	if s.Kind != nil {
		warehouse.Kind = warehouseKinds.Proto(strings.ReplaceAll(*s.Kind, "-", "_"))
		warehouse.Country = *s.Country
		paths = append(paths, "kind", "country")
	}
	if s.Name != nil {
		warehouse.Name = *s.Name
		paths = append(paths, "name")
	}
	if s.TimeZone != nil {
		warehouse.TimeZone = *s.TimeZone
		paths = append(paths, "time_zone")
	}
	if s.MinShelfLifeDays != nil {
		warehouse.MinShelfLifeDays = *s.MinShelfLifeDays
		paths = append(paths, "min_shelf_life_days")
	}
	return &inventoryv1.SetWarehouseRequest{Warehouse: warehouse, UpdateMask: &fieldmaskpb.FieldMask{Paths: paths}}
}

// ListWarehouses prints one line for each warehouse.
type ListWarehouses struct {
	Remote `embed:""`
}

func (l *ListWarehouses) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	var warehouses []*inventoryv1.Warehouse
	for warehouse, err := range client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return c.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageSize: PageSize, PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses) {
		if err != nil {
			return err
		}
		warehouses = append(warehouses, warehouse)
	}
	return printWarehouses(warehouses...)
}

func printWarehouses(warehouses ...*inventoryv1.Warehouse) error {
	out := newColumns(os.Stdout)
	out.row("WAREHOUSE", "KIND", "COUNTRY", "TIME ZONE", "MIN SHELF LIFE DAYS", "NAME")
	for _, w := range warehouses {
		kind := strings.ReplaceAll(warehouseKinds.Name(w.GetKind()), "_", "-")
		zone := cmp.Or(w.GetTimeZone(), country.Zone(w.GetCountry()))
		out.row(w.GetId(), kind, w.GetCountry(), zone, w.GetMinShelfLifeDays(), w.GetName())
	}
	return out.Flush()
}
