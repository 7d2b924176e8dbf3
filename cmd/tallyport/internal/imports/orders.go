package imports

import (
	"context"
	"fmt"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A batch closes at these, well within what BatchReserve takes with one more full order.
const (
	batchLines = 4000
	batchBytes = 1 << 20
)

// Orders reserves the orders in some files.
type Orders struct {
	Files           []string `arg:"" name:"file" help:"Files with the columns order, sku (or listing) and quantity."`
	Channel         string   `required:"" placeholder:"ID" help:"The channel that the orders belong to."`
	Hold            bool     `help:"Hold the stock for 30 minutes instead of confirming the orders."`
	AcceptShortfall bool     `help:"Record every order, even where that makes a shortfall."`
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

// order is the rows of one order, wherever in the files they are.
type order struct {
	id    string
	first table.Place
	lines []orderLine
	// broken is set if a row could not be read. Reserving the rest would make the corrected
	// order a conflict.
	broken bool
}

type orderLine struct {
	orderItem
	quantity int64
}

type orderItem struct {
	master  sku.Master
	listing sku.Listing
}

type ordersRun struct {
	*Orders
	*report
	summary ordersSummary
	badRows int
	orders  []*order
	byID    map[string]*order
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
	for _, path := range o.Files {
		if err := o.eachRow(path, orderLayouts, run.read); err != nil {
			return err
		}
	}
	if err := run.reserveAll(ctx, c); err != nil {
		return err
	}
	if err := o.summarise(run.summary); err != nil || run.badRows == 0 {
		return err
	}
	return fmt.Errorf("bad rows: %d; their orders were not reserved, so correct them and run this again", run.badRows)
}

func (r *ordersRun) read(t *table.Table, row *table.Row) {
	line := orderLine{quantity: row.Quantity(fieldQuantity)}
	if row.Err() == nil && line.quantity < 1 {
		r.summary.SkippedRows++
		r.note(row.Place(), "skipped: the quantity is %d", line.quantity)
		return
	}
	id := row.ID(fieldOrder)
	if row.Text(fieldListing) != "" || !t.Has(fieldSKU) {
		line.listing = row.Listing(fieldListing)
	} else {
		line.master = row.Master(fieldSKU)
	}
	if err := row.Err(); err != nil {
		r.summary.SkippedRows++
		r.badRows++
		r.note(row.Place(), "%v", err)
	}
	if id == "" {
		return
	}
	o := r.byID[id]
	if o == nil {
		o = &order{id: id, first: row.Place()}
		r.byID[id], r.orders = o, append(r.orders, o)
	}
	o.lines, o.broken = append(o.lines, line), o.broken || row.Err() != nil
}

func (r *ordersRun) request(o *order) *inventoryv1.ReserveRequest {
	request := &inventoryv1.ReserveRequest{ChannelId: r.Channel, OrderId: o.id, Confirmed: !r.Hold, AcceptShortfall: r.AcceptShortfall}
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
			if o.broken {
				r.refuse(o, "it has a bad row")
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
	response, err := c.Inventory.BatchReserve(ctx, batch)
	if err != nil {
		return err
	}
	for i, result := range response.GetResults() {
		switch err := status.ErrorProto(result.GetError()); {
		case undecided(err):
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

// undecided reports whether a batch result is a failure of the server, and not an answer.
func undecided(err error) bool {
	switch client.Reason(err) {
	case commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED, commonv1.ErrorReason_ERROR_REASON_INTERNAL,
		commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED, commonv1.ErrorReason_ERROR_REASON_CANCELLED:
		return true
	default:
		return false
	}
}
