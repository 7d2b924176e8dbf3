package operator

import (
	"cmp"
	"context"
	"fmt"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// Route holds the flags that say which lead time is meant.
type Route struct {
	Warehouse string `required:"" placeholder:"ID" help:"Where the goods go."`
	From      string `required:"" xor:"source" placeholder:"ID" help:"The warehouse that sends them."`
	Supplier  string `required:"" xor:"source" placeholder:"NAME" help:"The supplier, as purchase orders name it."`
	Remote    `embed:""`
}

func (r Route) describe() string { return "from " + cmp.Or(r.From, r.Supplier) + " to " + r.Warehouse }

// SetLeadTime overrules a measured lead time.
type SetLeadTime struct {
	Days  int32 `required:"" placeholder:"N" help:"From placing the order, or creating the transfer, until the goods are on the shelf."`
	Route `embed:""`
}

func (s *SetLeadTime) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	leadTime := &transferv1.LeadTime{WarehouseId: s.Warehouse, OriginWarehouseId: s.From, Supplier: s.Supplier, Days: s.Days}
	_, err = c.Transfer.SetLeadTime(ctx, &transferv1.SetLeadTimeRequest{LeadTime: leadTime})
	if err != nil {
		return err
	}
	_, err = fmt.Printf("The lead time %s is set. Days: %d.\n", s.describe(), s.Days)
	return err
}

// DeleteLeadTime has a lead time measured again.
type DeleteLeadTime struct {
	Route `embed:""`
}

func (d *DeleteLeadTime) Run(ctx context.Context) error {
	c, err := d.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.Transfer.DeleteLeadTime(ctx, &transferv1.DeleteLeadTimeRequest{WarehouseId: d.Warehouse, OriginWarehouseId: d.From, Supplier: d.Supplier})
	if err != nil {
		return err
	}
	_, err = fmt.Printf("No lead time %s is set, so it is measured.\n", d.describe())
	return err
}

// ListLeadTimes prints the lead times that are set.
type ListLeadTimes struct {
	Remote `embed:""`
	JSON   bool `help:"Print one JSON object a line."`
}

func (l *ListLeadTimes) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	leadTimes := client.All(func(token string) (*transferv1.ListLeadTimesResponse, error) {
		return c.Transfer.ListLeadTimes(ctx, &transferv1.ListLeadTimesRequest{PageSize: PageSize, PageToken: token})
	}, (*transferv1.ListLeadTimesResponse).GetLeadTimes)
	return printMessages([]any{"WAREHOUSE", "FROM", "SUPPLIER", "DAYS"}, leadTimes, func(t *transferv1.LeadTime) []any {
		return []any{t.GetWarehouseId(), cmp.Or(t.GetOriginWarehouseId(), "-"), cmp.Or(oneLine(t.GetSupplier()), "-"), t.GetDays()}
	}, l.JSON)
}
