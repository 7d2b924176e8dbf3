package blackbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/transfer"
)

const container = "CSQU3054383"

// voyage is one transfer of a shop, from its warehouse cn in China to east.
type voyage struct {
	tr.TransferServiceClient
	shop     *shop
	dispatch *node
	address  string
	t        testing.TB
	ctx      context.Context
	// id is unique among tests, since they share Temporal's namespace.
	id string
	// request is the id of the next calls; each gets a new one if it is empty.
	request string
}

// newVoyage has the initial stock in cn.
func newVoyage(t *testing.T, initial stock) *voyage {
	return newShop(t, nil).voyage(initial).replica()
}

// voyage has no transfer service yet.
func (s *shop) voyage(initial stock) *voyage {
	ok(s.t, errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{
		Warehouse: &inv.Warehouse{Id: "cn", Kind: inv.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN"},
	})))
	for sku, units := range initial {
		ok(s.t, s.adjust(sku+"@cn", units))
	}
	return (&voyage{shop: s, dispatch: s.startDispatch(s.node.address), t: s.t, ctx: s.ctx}).named("t")
}

func (v *voyage) replica() *voyage { return v.replicaBehind(v.shop.node.address) }

func (v *voyage) replicaBehind(inventoryAddress string) *voyage {
	d := v.shop.deployment
	others := client.Addresses{SKUMapping: v.shop.mapping.address, Inventory: inventoryAddress, Dispatch: v.dispatch.address}
	return v.at(startNode(v.t, anyPort, others, opener(transfer.Open, transfer.Config{
		DatabaseURL: d.DatabaseURL, Temporal: durable.Config{Address: d.TemporalAddress, Namespace: "default", Prefix: d.Name},
	})).address)
}

func (v *voyage) at(address string) *voyage {
	other := *v
	other.address, other.TransferServiceClient = address, connect(v.t, address).Transfer
	return &other
}

// named is another transfer of the same shop.
func (v *voyage) named(name string) *voyage {
	other := *v
	other.id = name + "-" + v.shop.deployment.Name
	return &other
}

// as is the same transfer, sending one request id.
func (v *voyage) as(request string) *voyage {
	other := *v
	other.request = request
	return &other
}

func (v *voyage) requestID() string { return cmp.Or(v.request, rand.Text()) }

func (v *voyage) create(l lines, options ...func(*tr.CreateTransferRequest)) error {
	request := &tr.CreateTransferRequest{
		RequestId: v.requestID(), TransferId: v.id, OriginWarehouseId: "cn", DestinationWarehouseId: "east", Mode: tr.TransportMode_TRANSPORT_MODE_OCEAN, Lines: l.packed(),
	}
	return errOf(v.CreateTransfer(v.ctx, with(request, options)))
}

// packed reads "carton/SKU" or "SKU".
func (l lines) packed() (messages []*tr.Line) {
	for _, name := range l.sorted() {
		carton, sku := path.Split(name)
		messages = append(messages, &tr.Line{CartonId: strings.TrimSuffix(carton, "/"), Sku: sku, Quantity: l[name]})
	}
	return messages
}

func (l lines) moved() (messages []*tr.Item) {
	for _, sku := range l.sorted() {
		messages = append(messages, &tr.Item{Sku: sku, Quantity: l[sku]})
	}
	return messages
}

// totals adds the damaged units to the good ones.
func totals(good, damaged lines) (messages []*tr.Total) {
	for sku, units := range good {
		messages = append(messages, &tr.Total{Sku: sku, Quantity: units + damaged[sku], DamagedQuantity: damaged[sku]})
	}
	return messages
}

func (v *voyage) load(options ...func(*tr.DispatchTransferRequest)) error {
	return errOf(v.DispatchTransfer(v.ctx, with(&tr.DispatchTransferRequest{
		RequestId: v.requestID(), TransferId: v.id, Containers: []*tr.Container{{Number: container, Seal: "S1"}},
	}, options)))
}

var nextMonth = timestamppb.New(time.Now().AddDate(0, 1, 0))

func (v *voyage) depart(options ...func(*tr.DepartTransferRequest)) error {
	return errOf(v.DepartTransfer(v.ctx, with(&tr.DepartTransferRequest{
		RequestId: v.requestID(), TransferId: v.id, ExportDeclaration: "E1", BillOfLading: "B1", Eta: nextMonth,
	}, options)))
}

func (v *voyage) clear(options ...func(*tr.ClearCustomsRequest)) error {
	return errOf(v.ClearCustoms(v.ctx, with(&tr.ClearCustomsRequest{RequestId: v.requestID(), TransferId: v.id, ReleaseDocument: "R1", DutyReceipt: "D1"}, options)))
}

func (v *voyage) orderTruck() error {
	return errOf(v.IssueDeliveryOrder(v.ctx, &tr.IssueDeliveryOrderRequest{RequestId: v.requestID(), TransferId: v.id}))
}

// scans takes "carton/SKU", with a final "!" if damaged.
func (v *voyage) scans(l lines) *tr.RecordScansRequest {
	request := &tr.RecordScansRequest{RequestId: v.requestID(), TransferId: v.id}
	for _, line := range l.packed() {
		sku, damaged := strings.CutSuffix(line.GetSku(), "!")
		request.Scans = append(request.Scans, &tr.Scan{CartonId: line.GetCartonId(), Sku: sku, Quantity: line.GetQuantity(), Damaged: damaged})
	}
	return request
}

func (v *voyage) scan(l lines) error { return errOf(v.RecordScans(v.ctx, v.scans(l))) }

func (v *voyage) tally(counted ...*tr.Total) error {
	return errOf(v.CompleteTally(v.ctx, &tr.CompleteTallyRequest{RequestId: v.requestID(), TransferId: v.id, Totals: counted}))
}

func (v *voyage) putAway(l lines, options ...func(*tr.PutAwayRequest)) error {
	return errOf(v.PutAway(v.ctx, with(&tr.PutAwayRequest{RequestId: v.requestID(), TransferId: v.id, Lines: l.moved()}, options)))
}

func (v *voyage) resolve(sku string, how tr.Resolution, options ...func(*tr.ResolveExceptionRequest)) error {
	return errOf(v.ResolveException(v.ctx, with(&tr.ResolveExceptionRequest{RequestId: v.requestID(), TransferId: v.id, Sku: sku, Resolution: how}, options)))
}

func (v *voyage) cancel() error {
	return errOf(v.CancelTransfer(v.ctx, &tr.CancelTransferRequest{RequestId: v.requestID(), TransferId: v.id}))
}

func (v *voyage) recall() error {
	return errOf(v.RecallTransfer(v.ctx, &tr.RecallTransferRequest{RequestId: v.requestID(), TransferId: v.id, Reason: "wrong plugs"}))
}

func (v *voyage) confirmReturn(counted ...*tr.Total) error {
	return errOf(v.ConfirmReturn(v.ctx, &tr.ConfirmReturnRequest{RequestId: v.requestID(), TransferId: v.id, Totals: counted}))
}

func (v *voyage) hold() error {
	return errOf(v.HoldAtCustoms(v.ctx, &tr.HoldAtCustomsRequest{RequestId: v.requestID(), TransferId: v.id, Reason: "inspection"}))
}

func (v *voyage) reject(forfeited bool) error {
	return errOf(v.RejectAtCustoms(v.ctx, &tr.RejectAtCustomsRequest{RequestId: v.requestID(), TransferId: v.id, Reason: "no label", Forfeited: forfeited}))
}

func (v *voyage) lose(l lines) error {
	return errOf(v.ReportLoss(v.ctx, &tr.ReportLossRequest{RequestId: v.requestID(), TransferId: v.id, Reason: "storm", Lines: l.moved()}))
}

// sail creates the transfer and takes it to sea.
func (v *voyage) sail(l lines, options ...func(*tr.CreateTransferRequest)) *voyage {
	v.t.Helper()
	ok(v.t, v.create(l, options...))
	ok(v.t, v.load())
	ok(v.t, v.depart())
	return v
}

// arrive creates the transfer and takes it through customs.
func (v *voyage) arrive(l lines) *voyage {
	v.t.Helper()
	ok(v.t, v.sail(l).clear())
	return v
}

func (v *voyage) story() *tr.GetTransferResponse {
	v.t.Helper()
	return must(v.GetTransfer(v.ctx, &tr.GetTransferRequest{TransferId: v.id}))(v.t)
}

// short is an enum value without the prefix of its kind.
func short(value fmt.Stringer, prefix string) string {
	return strings.TrimPrefix(value.String(), prefix)
}

// where is the state, and every place in which inventory has units of the transfer.
func (v *voyage) where() string {
	v.t.Helper()
	parts := []string{short(v.story().GetTransfer().GetState(), "TRANSFER_STATE_")}
	for _, h := range must(v.shop.GetTransferStock(v.ctx, &inv.GetTransferStockRequest{TransferId: v.id}))(v.t).GetHoldings() {
		parts = append(parts, fmt.Sprintf("%d %s %s@%s", h.GetQuantity(), h.GetSku(), short(h.GetPlace().GetBucket(), "BUCKET_"), h.GetPlace().GetWarehouseId()))
	}
	return strings.Join(parts, ", ")
}

func (v *voyage) wantAt(want string) {
	v.t.Helper()
	equal(v.t, "transfer", v.where(), want)
}

// lastMoves is the end of the transfer's ledger.
func (v *voyage) lastMoves(n int) []string {
	entries := v.shop.ledger(&inv.ListLedgerEntriesRequest{TransferId: v.id})
	return entries[len(entries)-n:]
}

func (v *voyage) timeline() (steps []string) {
	for _, e := range v.story().GetTimeline() {
		step := short(e.GetStep(), "STEP_")
		if e.GetRefusal() != nil {
			step += ": " + short(e.GetRefusal().GetReason(), "ERROR_REASON_")
		}
		steps = append(steps, step)
	}
	return steps
}
