package imports

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Receipt books the deliveries in a file against their purchase orders.
type Receipt struct {
	File             string `arg:"" help:"A file with the columns sku and quantity, and perhaps damaged, lot, expiry, purchase order, receipt and date."`
	ID               string `placeholder:"ID" help:"The purchase order, if the file names none."`
	Number           string `name:"receipt" placeholder:"NUMBER" help:"The delivery's own number, if the file has none. It tells two equal deliveries apart."`
	Warehouse        string `placeholder:"ID" help:"The order's warehouse, if the file has another name for it."`
	ReceivedAt       string `placeholder:"TIME" help:"When the goods reached the shelf, or now, in place of the file's time."`
	DateConfirmed    bool   `help:"The time is right, though it is more than a week before the order was created."`
	AfterClosing     bool   `help:"Take the goods even if the order is closed."`
	Replace          bool   `help:"The file corrects receipts that are booked under the same number or date. A quantity of 0 means that none came."`
	InventoryAddress string `placeholder:"ADDR" help:"Where inventory listens, if not at --address. Lot numbers, and a date with no time of day, are checked against it."`
	Times            `embed:""`
	Options          `embed:""`
}

type receiptSummary struct {
	Order    string `json:"purchase_order_id"`
	Receipt  string `json:"receipt"`
	Units    int64  `json:"units"`
	Damaged  int64  `json:"damaged"`
	Replayed bool   `json:"replayed"`
	// Incoming and Over are those of the whole order, afterwards. A dry run has neither.
	Incoming *int64 `json:"incoming,omitempty"`
	Over     *int64 `json:"over,omitempty"`
}

func (s receiptSummary) String() string {
	text := fmt.Sprintf("Purchase order %s, receipt %q. Units: %d. Damaged: %d.", s.Order, s.Receipt, s.Units, s.Damaged)
	switch {
	case s.Replayed:
		return text + " It was booked before, and not again. If this is another delivery, give it its own number with --receipt."
	case s.Incoming != nil:
		return text + fmt.Sprintf(" Still incoming: %d. Over: %d.", *s.Incoming, *s.Over)
	default:
		return text
	}
}

func (c *Receipt) Run(ctx context.Context) error {
	r := newReport()
	defer r.flush()
	deliveries, err := c.readDeliveries(r)
	if err != nil {
		return err
	}
	for _, d := range deliveries {
		err := apierr.Validate(c.request(d))
		if err != nil {
			return fmt.Errorf("purchase order %s: %w", d.order, err)
		}
	}
	to, err := c.ConnectSplit(client.Addresses{Inventory: c.InventoryAddress, SKUMapping: c.SKUMappingAddress})
	if err != nil {
		return err
	}
	defer to.Close()
	return sendEach(c.Options, r, deliveries, func(d *delivery) (receiptSummary, error) { return c.book(ctx, to, d, r) })
}

// request has an id that follows from the file, so that a second run is a repeat.
func (c *Receipt) request(d *delivery) *transferv1.ReceivePurchaseOrderRequest {
	if d.replaces { // it says how things should be, so it may be sent again after another
		return &transferv1.ReceivePurchaseOrderRequest{RequestId: "correction " + rand.Text()[:8], PurchaseOrderId: d.order, Lines: d.lines, Replaces: d.name}
	}
	return &transferv1.ReceivePurchaseOrderRequest{
		RequestId: cmp.Or(d.name, "lines "+digestOf(d.lines)[:16]), PurchaseOrderId: d.order, Lines: d.lines,
		OccurredAt: stamp.Proto(d.at), DateConfirmed: c.DateConfirmed, AfterClosing: c.AfterClosing,
	}
}

func (c *Receipt) book(ctx context.Context, to *client.Client, d *delivery, r *report) (receiptSummary, error) {
	summary := receiptSummary{Order: d.order}
	for _, line := range d.lines {
		summary.Units += line.GetQuantity()
		summary.Damaged += line.GetDamaged()
	}
	story, err := operator.ReadPurchase(ctx, to, d.order)
	if err != nil {
		return summary, about(d.order, err)
	}
	order := story.GetPurchaseOrder()
	err = d.identify(ctx, to, order)
	if err != nil {
		return summary, err
	}
	receipts := operator.StandingReceipts(story.GetTimeline())
	earlier := d.bookedIn(receipts)
	if earlier != nil {
		summary.Receipt, summary.Replayed = operator.ReceiptName(earlier), true
		return summary, nil
	}
	err = cmp.Or(checkWarehouse(order, d.warehouse), d.placeAmong(receipts, c.Replace))
	if err != nil {
		return summary, err
	}
	err = checkLotZeros(ctx, to, d.lines, receivedLots(receipts))
	if err != nil {
		return summary, about(d.order, err)
	}
	err = d.checkCounts(ctx, to, order.GetWarehouseId())
	if err != nil {
		return summary, err
	}
	for _, line := range d.unordered(order) {
		r.note(table.Place{Path: c.File}, "%s was not ordered on %s, and its units count as over", line.GetSku(), d.order)
	}
	request := c.request(d)
	summary.Receipt = cmp.Or(d.name, request.GetRequestId())
	if c.DryRun {
		return summary, nil
	}
	received, err := to.Transfer.ReceivePurchaseOrder(ctx, request)
	if err != nil {
		return summary, about(d.order, err)
	}
	var incoming, over int64
	for _, l := range received.GetPurchaseOrder().GetLines() {
		incoming += l.GetIncoming()
		over += l.GetOver()
	}
	summary.Replayed, summary.Incoming, summary.Over = received.GetReplayed(), &incoming, &over
	return summary, nil
}

func (d *delivery) checkCounts(ctx context.Context, to *client.Client, warehouse string) error {
	if !d.dateOnly || d.replaces {
		return nil
	}
	err := checkCountsOn(ctx, to, warehouse, d.at, d.lines)
	if err != nil {
		return about(d.order, err)
	}
	return nil
}

// checkCountsOn refuses a date alone if a shelf was counted on that day, since the count may have seen the goods or not.
func checkCountsOn[L receivedLine](ctx context.Context, to *client.Client, warehouse string, day time.Time, lines []L) error {
	for _, line := range lines {
		found, err := to.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: line.GetSku()})
		if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
			return err
		}
		counted := stamp.Time(found.GetStock().GetCountedAt())
		if !counted.Before(day) && counted.Before(day.AddDate(0, 0, 1)) {
			return fmt.Errorf("the goods came on %s, and %s was counted at %s: say if that was before or after, by passing --received-at with a time or now",
				day.Format(time.DateOnly), line.GetSku(), counted.In(day.Location()).Format(time.RFC3339))
		}
	}
	return nil
}

// receivedLine is a line that is sent, or one that was kept.
type receivedLine interface {
	apierr.Labelled
	GetSku() string
	GetQuantity() int64
	GetDamaged() int64
}

// digestOf is the same for the same goods, however their lines are split and ordered.
func digestOf[L receivedLine](lines []L) string {
	type units struct{ all, damaged int64 }
	sums := map[string]units{}
	for _, l := range lines {
		key := strings.Join([]string{l.GetSku(), strings.ToUpper(l.GetLot()), l.GetExpiryDate()}, "\t")
		sums[key] = units{sums[key].all + l.GetQuantity(), sums[key].damaged + l.GetDamaged()}
	}
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(hash, "%s\t%d\t%d\n", key, sums[key].all, sums[key].damaged)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
