package imports

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// batchLines closes a batch well within what BatchReserve takes with one more full order.
const batchLines = 4000

// Orders reserves the orders in some files.
type Orders struct {
	Files           []string `arg:"" name:"file" help:"A platform's order exports, or files with the columns order, sku (or listing) and quantity."`
	Channel         string   `required:"" placeholder:"ID" help:"The channel that the orders belong to."`
	Hold            bool     `help:"Hold the stock for 30 minutes instead of confirming the orders."`
	AcceptShortfall bool     `help:"Record every order, even where that makes a shortfall."`
	OpenStatus      []string `placeholder:"WORD" help:"More words for the status of an order that needs stock."`
	ClosedStatus    []string `placeholder:"WORD" help:"More words for the status of an order that is cancelled or shipped."`
	Times           `embed:""`
	Options         `embed:""`
}

type ordersSummary struct {
	Accepted    int `json:"accepted"`
	Refused     int `json:"refused"`
	Replayed    int `json:"replayed"`
	SkippedRows int `json:"skippedRows"`
}

func (s ordersSummary) String() string {
	return fmt.Sprintf("Orders: %d accepted, %d refused, %d replayed. Rows skipped: %d.", s.Accepted, s.Refused, s.Replayed, s.SkippedRows)
}

type ordersRun struct {
	*Orders
	*report
	summary ordersSummary
	clock   table.Clock
	orders  []*order
	byID    map[string]*order
	orderFile
}

func (o *Orders) Run(ctx context.Context) error {
	c, err := o.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	if _, err := c.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: o.Channel}); err != nil {
		return err
	}
	run := &ordersRun{Orders: o, report: newReport(), byID: map[string]*order{}}
	defer run.flush()
	if run.clock, err = o.clock(); err != nil {
		return err
	}
	for _, path := range o.Files {
		if err := run.readFile(path); err != nil {
			return err
		}
	}
	if err := run.checkTimes(ctx, c); err != nil {
		return err
	}
	if err := run.reserveAll(ctx, c); err != nil {
		return err
	}
	if err := o.summarise(run.report, run.summary); err != nil || run.badRows == 0 {
		return err
	}
	return fmt.Errorf("bad rows: %d; their orders were not reserved, so correct them and run this again", run.badRows)
}

// checkTimes lets an order go without its unclear time, unless a promotion makes the time matter.
func (r *ordersRun) checkTimes(ctx context.Context, c *client.Client) error {
	unclear := slices.DeleteFunc(slices.Clone(r.orders), func(o *order) bool { return o.unclear == nil || o.fault != "" })
	if len(unclear) == 0 {
		return nil
	}
	promoted := map[sku.Listing]bool{}
	err := peek(ctx, c, r.Channel, listingsOf(unclear), func(listing sku.Listing, line *skumappingv1.ResolvedLine) {
		promoted[listing] = line.GetValidFrom() != nil || line.GetValidUntil() != nil
	})
	if err != nil {
		return err
	}
	for _, o := range unclear {
		if i := slices.IndexFunc(o.lines, func(l orderLine) bool { return promoted[l.listing] }); i >= 0 {
			return fmt.Errorf("%s: listing %q has a promotion, and the order's time %w; nothing was reserved", o.first, o.lines[i].listing, o.unclear)
		}
	}
	r.note(unclear[0].first, "this order's time %v; such orders (%d) count as placed now", unclear[0].unclear, len(unclear))
	return nil
}

func listingsOf(orders []*order) []sku.Listing {
	listings := map[sku.Listing]bool{}
	for _, o := range orders {
		for _, line := range o.lines {
			listings[line.listing] = true
		}
	}
	delete(listings, "")
	return slices.Collect(maps.Keys(listings))
}

func (r *ordersRun) request(o *order) *inventoryv1.ReserveRequest {
	request := &inventoryv1.ReserveRequest{ChannelId: r.Channel, OrderId: o.id, OrderTime: stamp.Proto(o.time), Confirmed: !r.Hold, AcceptShortfall: r.AcceptShortfall}
	merged := make(map[orderItem]*inventoryv1.OrderLine, len(o.lines))
	for _, line := range o.lines {
		if merged[line.orderItem] == nil {
			message := &inventoryv1.OrderLine{Item: &inventoryv1.OrderLine_Sku{Sku: string(line.master)}}
			if line.listing != "" {
				message.Item = &inventoryv1.OrderLine_ListingSku{ListingSku: string(line.listing)}
			}
			merged[line.orderItem], request.Lines = message, append(request.Lines, message)
		}
		merged[line.orderItem].Quantity += line.quantity
	}
	return request
}

// reserveAll sends one batch at a time, so that orders are decided in file order.
func (r *ordersRun) reserveAll(ctx context.Context, c *client.Client) error {
	r.begin("Reserving", len(r.orders))
	for rest := r.orders; len(rest) > 0; {
		batch := new(inventoryv1.BatchReserveRequest)
		var sent []*order
		var taken, lines, bytes int
		for ; taken < min(len(rest), batchSize) && lines < batchLines && bytes < batchBytes; taken++ {
			o := rest[taken]
			request := r.request(o)
			if o.fault != "" {
				r.refuse(o, o.fault)
			} else if err := apierr.Validate(request); err != nil { // here, since it may be too large to send
				r.refuse(o, err.Error())
			} else {
				batch.Requests, sent = append(batch.Requests, request), append(sent, o)
				lines, bytes = lines+len(request.GetLines()), bytes+proto.Size(request)
			}
		}
		if err := r.reserve(ctx, c, batch, sent); err != nil {
			return err
		}
		rest = rest[taken:]
		r.advance(taken)
	}
	return nil
}

func (r *ordersRun) reserve(ctx context.Context, c *client.Client, batch *inventoryv1.BatchReserveRequest, orders []*order) error {
	if len(orders) == 0 {
		return nil
	}
	if r.DryRun {
		return r.rehearse(ctx, c, orders)
	}
	response, err := c.Inventory.BatchReserve(ctx, batch)
	if err != nil {
		return err
	}
	for i, result := range response.GetResults() {
		switch err := client.ResultError(result.GetError()); {
		case client.Undecided(err):
			return err
		case err != nil:
			r.refuse(orders[i], result.GetError().GetMessage())
		case result.GetResponse().GetReplayed():
			r.summary.Replayed++
		default:
			r.summary.Accepted++
		}
	}
	return nil
}

func (r *ordersRun) refuse(o *order, why string) {
	r.summary.Refused++
	r.note(o.first, "order %q refused: %s", o.id, why)
}

// rehearse tells new orders from known ones. Whether there is enough stock is decided only by a real run.
func (r *ordersRun) rehearse(ctx context.Context, c *client.Client, orders []*order) error {
	unmapped := map[sku.Listing]bool{}
	err := peek(ctx, c, r.Channel, listingsOf(orders), func(listing sku.Listing, line *skumappingv1.ResolvedLine) { unmapped[listing] = line.GetUnmapped() })
	if err != nil {
		return err
	}
	for _, o := range orders {
		_, err := c.Inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: r.Channel, OrderId: o.id})
		switch i := slices.IndexFunc(o.lines, func(l orderLine) bool { return unmapped[l.listing] }); {
		case err == nil:
			r.summary.Replayed++
		case client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND:
			return err
		case i >= 0:
			r.refuse(o, fmt.Sprintf("listing %q is not mapped", o.lines[i].listing))
		default:
			r.summary.Accepted++
			lines := make([]string, len(o.lines))
			for i, line := range o.lines {
				lines[i] = fmt.Sprintf("%d x %s%s", line.quantity, line.master, line.listing)
			}
			r.note(o.first, "order %q is new and asks for %s", o.id, strings.Join(lines, ", "))
		}
	}
	return nil
}
