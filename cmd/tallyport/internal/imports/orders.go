package imports

import (
	"context"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Orders brings reservations to the state that their orders have in some files.
type Orders struct {
	Files           []string          `arg:"" name:"file" help:"A platform's order exports, or files with the columns order, sku (or listing) and quantity."`
	Channel         string            `required:"" placeholder:"ID" help:"The channel that the orders belong to."`
	Hold            bool              `help:"Hold the stock of open orders for 30 minutes instead of confirming them."`
	AcceptShortfall bool              `help:"Record every order, even where that makes a shortfall. Paid ones always are."`
	PreOrder        bool              `help:"Reserve every new order as a pre-order, which may wait for incoming goods."`
	AsOf            string            `placeholder:"TIME" help:"When the files were exported, or now. It tells an edit from an older report."`
	OrderedAt       string            `placeholder:"TIME" help:"When the orders were placed for which the files give no time, or now. Only stock that goes by a marketplace's figure needs it."`
	ShippedAt       string            `placeholder:"TIME" help:"When the shipped orders left for which the files give no time, or now."`
	Locations       map[string]string `mapsep:"," placeholder:"NAME=ID,..." help:"The warehouses that the files' own stand for."`
	Statuses        `embed:""`
	Times           `embed:""`
	Options         `embed:""`
}

type ordersSummary struct {
	// Accepted orders are new, and Replayed ones needed nothing.
	Accepted    int `json:"accepted"`
	Refused     int `json:"refused"`
	Replayed    int `json:"replayed"`
	SkippedRows int `json:"skippedRows"`

	Confirmed int `json:"confirmed,omitzero"`
	Amended   int `json:"amended,omitzero"`
	Shipped   int `json:"shipped,omitzero"`
	Released  int `json:"released,omitzero"`
}

func (s ordersSummary) String() string {
	return fmt.Sprintf("Orders: %d accepted, %d confirmed, %d amended, %d shipped, %d released, %d refused, %d replayed. Rows skipped: %d.",
		s.Accepted, s.Confirmed, s.Amended, s.Shipped, s.Released, s.Refused, s.Replayed, s.SkippedRows)
}

func (s *ordersSummary) add(steps []sale.Step) {
	counters := map[sale.Step]*int{sale.Reserve: &s.Accepted, sale.Confirm: &s.Confirmed, sale.Amend: &s.Amended, sale.Ship: &s.Shipped, sale.Release: &s.Released}
	for _, step := range steps {
		*counters[step]++
	}
	if len(steps) == 0 {
		s.Replayed++
	}
}

type ordersRun struct {
	*Orders
	*report
	summary ordersSummary
	// unrecorded counts the refused orders that have happened all the same.
	unrecorded int

	clock                      table.Clock
	asOf, orderedAt, shippedAt time.Time
	statuses, payments         statusReader
	// warehouses has every warehouse there is, and sellsFrom those of the channel.
	warehouses map[string]bool
	sellsFrom  []string
	isMapped   func(sku.Listing) (bool, error)

	orders []*order
	byID   map[string]*order
	orderFile
}

func (o *Orders) newRun(r *report) (run *ordersRun, err error) {
	run = &ordersRun{Orders: o, report: r, byID: map[string]*order{}, statuses: o.reader(statusWords), payments: o.reader(paymentWords)}
	run.clock, err = o.clock()
	if err != nil {
		return nil, err
	}
	run.asOf, err = parsePast("--as-of", o.AsOf, run.clock)
	if err != nil {
		return nil, err
	}
	run.orderedAt, err = parsePast("--ordered-at", o.OrderedAt, run.clock)
	if err != nil {
		return nil, err
	}
	run.shippedAt, err = parsePast("--shipped-at", o.ShippedAt, run.clock)
	return run, err
}

func (o *Orders) Run(ctx context.Context) error {
	run, err := o.newRun(newReport())
	if err != nil {
		return err
	}
	defer run.flush()
	c, err := o.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	got, err := c.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: o.Channel})
	if err != nil {
		return err
	}
	run.sellsFrom = got.GetChannel().GetWarehouseIds()
	run.isMapped = mappedIn(ctx, c, o.Channel)
	run.warehouses, err = allWarehouses(ctx, c)
	if err != nil {
		return err
	}
	for _, path := range o.Files {
		if err := run.readFile(path); err != nil {
			return err
		}
	}

	// Known orders go first, so that the new ones find what cancellations have freed.
	fresh, err := run.followKnown(ctx, c)
	if err != nil {
		return err
	}
	if err := run.reserveAll(ctx, c, fresh); err != nil {
		return err
	}
	if err := o.summarise(run.report, run.summary); err != nil {
		return err
	}
	switch {
	case run.badRows > 0:
		return fmt.Errorf("bad rows: %d; their orders were not imported, so correct them and run this again", run.badRows)
	case run.unrecorded > 0:
		return fmt.Errorf("sales that could not be recorded: %d; stock is wrong until they are, so see to them and run this again", run.unrecorded)
	default:
		return nil
	}
}
