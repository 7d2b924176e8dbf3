package imports

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// The endings of the request ids of an arrival's calls.
const (
	asScanned  = " scanned"
	asReceived = " received"
	// asUnseen is goods that a put-away list has, and no receipt had.
	asUnseen  = " first seen"
	asShelved = " put away"
)

// booking takes a receiving report to its transfer. Request ids follow from the file, and the
// timeline tells which of them were taken, so a second run does only what the first left undone.
type booking struct {
	*arrivalFile
	to *client.Client
	// transfer is as the last call left it.
	transfer *transferv1.Transfer
	taken    []string
}

func newBooking(f *arrivalFile, to *client.Client, story *transferv1.GetTransferResponse) *booking {
	b := &booking{arrivalFile: f, to: to, transfer: story.GetTransfer()}
	for _, entry := range story.GetTimeline() {
		if entry.GetRefusal() == nil {
			b.taken = append(b.taken, entry.GetRequestId())
		}
	}
	return b
}

// title starts the request ids of a part that has a name. A put-away list may have the number of its receipt.
func (b *booking) title(a *arrival) string {
	const longest = 60
	kind, name := "receipt", a.name
	if b.onlyShelved {
		kind = "put-away list"
	}
	if len(name) > longest {
		name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
	}
	return strings.TrimSpace(kind+" "+name) + " #"
}

// key is the same for every copy of an arrival, however its file was saved or sorted.
func (b *booking) key(a *arrival) string {
	rows := slices.Clone(a.rows)
	for i, row := range rows {
		rows[i].ReceiptItem = &transferv1.ReceiptItem{
			Sku: row.carton + "\t" + row.GetSku(), Quantity: row.GetQuantity(), Damaged: row.GetDamaged(), Lot: row.GetLot(), ExpiryDate: row.GetExpiryDate(),
		}
	}
	return b.title(a) + digestOf(rows)[:16]
}

func (b *booking) took(prefix string) bool {
	return slices.ContainsFunc(b.taken, func(id string) bool { return strings.HasPrefix(id, prefix) })
}

// prepare refuses a file that could book goods twice, and settles when its goods came.
func (b *booking) prepare(ctx context.Context) error {
	at, err := parsePast("--received-at", b.ReceivedAt, b.clock)
	if err != nil {
		return err
	}
	if b.Replace && b.reckoning != soFar && b.reckoning != byCarton {
		return errors.New("--replace needs all that has come: give that, with --counts so-far")
	}
	for _, a := range b.arrivals {
		if b.took(b.key(a)) {
			continue
		}
		err := b.checkNew(a)
		if err != nil {
			return err
		}
		err = checkLotZeros(ctx, b.to, a.rows, packedLots(b.transfer))
		if err != nil {
			return err
		}
		if b.ReceivedAt != "" && !isNow(b.ReceivedAt) { // the server's clock says when now is
			a.at = at
		}
		if a.dateOnly {
			err = checkCountsOn(ctx, b.to, b.transfer.GetDestinationWarehouseId(), a.at, a.rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func packedLots(t *transferv1.Transfer) lotsBySKU {
	lots := lotsBySKU{}
	for _, line := range t.GetLines() {
		for _, l := range line.GetLots() {
			lots[line.GetSku()] = append(lots[line.GetSku()], l.GetLot())
		}
	}
	return lots
}

func (b *booking) checkNew(a *arrival) error {
	const ask = "pass --counts so-far if its figures are all that has come"
	unseen := slices.ContainsFunc(b.taken, func(id string) bool { return strings.HasSuffix(id, asUnseen) })
	// A put-away list's figures add to those of earlier ones, and not to the receipts'.
	first := !b.transfer.GetReceivingOpen() && b.transfer.GetState() == transferv1.TransferState_TRANSFER_STATE_PORT_ARRIVED ||
		b.onlyShelved && standingOf(b.transfer).PutAway == 0
	// Whatever its header says, a file that does not tell its parts apart may have grown since it was booked.
	unclear := b.reckoning == eitherWay || b.reckoning == onePart && a.name == "" && b.Counts != onePart
	switch {
	case a.name != "" && b.took(b.title(a)):
		return fmt.Errorf("transfer %s has the receipt %q already, with other lines: %s, or import only the new rows under another number", b.ID, a.name, ask)
	case unclear && !first && (b.transfer.GetReceivingOpen() || b.onlyShelved):
		return fmt.Errorf("transfer %s has received goods already, and %s does not say if it includes them: %s, or --counts part if they came on top", b.ID, b.File, ask)
	case b.reckoning == onePart && b.Counts != onePart && !b.onlyShelved && unseen:
		return fmt.Errorf("transfer %s has received goods by a put-away list, and %s may have the same: %s, or --counts part if they came on top", b.ID, b.File, ask)
	default:
		return nil
	}
}

func (b *booking) summary() (s receivingSummary) {
	for _, a := range b.arrivals {
		if b.reckoning != soFar && b.reckoning != byCarton && b.took(b.key(a)) {
			s.Repeated++
		}
		for _, row := range a.rows {
			s.Units += row.GetQuantity()
			s.Damaged += row.GetDamaged()
		}
	}
	return s
}

func (b *booking) send(ctx context.Context) error {
	for _, a := range b.arrivals {
		err := b.sendArrival(ctx, a)
		if err != nil {
			return err
		}
	}
	if !b.Close || b.took("close the receiving") {
		return nil
	}
	closed, err := b.to.Transfer.CompleteTally(ctx, &transferv1.CompleteTallyRequest{RequestId: "close the receiving", TransferId: b.ID})
	b.transfer = closed.GetTransfer()
	return err
}

func (b *booking) sendArrival(ctx context.Context, a *arrival) error {
	key := b.key(a)
	// A correction says how things should be, so it may be made again after another.
	if b.Replace && b.transfer.GetState() == transferv1.TransferState_TRANSFER_STATE_PORT_ARRIVED {
		key += " " + rand.Text()[:8]
	}
	var err error
	switch {
	case b.took(key + asReceived), b.took(key + asUnseen):
	case b.Replace && b.took(key): // and the receiving has been closed since
	case b.reckoning == byCarton:
		err = b.scan(ctx, a, key)
	case b.onlyShelved:
		err = b.receiveUnseen(ctx, a, key)
	default:
		err = b.receive(ctx, a, key+asReceived, asTotals(a.rows), b.reckoning == soFar)
	}
	if err != nil {
		return err
	}
	return b.shelve(ctx, a, key)
}

func asTotals(rows []arrivalRow) (totals []*transferv1.Total) {
	for _, row := range rows {
		totals = append(totals, &transferv1.Total{
			Sku: row.GetSku(), Quantity: row.GetQuantity(), DamagedQuantity: row.GetDamaged(), Lot: row.GetLot(), ExpiryDate: row.GetExpiryDate(),
		})
	}
	return totals
}

func (b *booking) receive(ctx context.Context, a *arrival, id string, counts []*transferv1.Total, inAll bool) error {
	request := &transferv1.ReceiveTransferRequest{RequestId: id, TransferId: b.ID, OccurredAt: stamp.Proto(a.at), DateConfirmed: b.DateConfirmed}
	if inAll {
		request.Totals, request.Replace = counts, b.Replace
	} else {
		request.Lines = counts
	}
	received, err := b.to.Transfer.ReceiveTransfer(ctx, request)
	if err != nil {
		return err
	}
	b.transfer = received.GetTransfer()
	return nil
}

func (b *booking) scan(ctx context.Context, a *arrival, key string) error {
	request := &transferv1.RecordScansRequest{RequestId: key + asScanned, TransferId: b.ID, Replace: b.Replace}
	for _, row := range a.rows {
		scan := func(units int64, damaged bool) {
			request.Scans = append(request.Scans, &transferv1.Scan{
				CartonId: row.carton, Sku: row.GetSku(), Quantity: units, Damaged: damaged, Lot: row.GetLot(), ExpiryDate: row.GetExpiryDate(),
			})
		}
		if row.good() > 0 || b.Replace && row.GetQuantity() == 0 {
			scan(row.good(), false)
		}
		if row.GetDamaged() > 0 {
			scan(row.GetDamaged(), true)
		}
	}
	recorded, err := b.to.Transfer.RecordScans(ctx, request)
	if err != nil {
		return err
	}
	conflicting := recorded.GetConflictingCartonIds()
	if len(conflicting) > 0 {
		return fmt.Errorf("cartons that were scanned before with other goods: %.500s; no stock was booked: if the file is right, pass --replace, or else remove their rows",
			strings.Join(conflicting, ", "))
	}
	return b.receive(ctx, a, key+asReceived, nil, false)
}
