package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	// reportPatience has room to read a ledger of millions of entries. Under load, reporting falls behind on purpose.
	reportPatience = 15 * time.Minute

	// In cents.
	unitCost = 333
	freight  = 5000
)

// reportRecord is what reporting says once the faults and the callers have stopped.
type reportRecord struct {
	// held is inventory's own stock.
	held []*inv.Stock
	// worth is what each SKU that was billed for must cost in all.
	worth map[string]int64
	// followed was read through the faults, and rebuilt afterwards from nothing.
	followed, rebuilt reports
}

type reports struct {
	stock []*rep.StockRow
	// movements are those of the run's second half, so that they have an opening.
	movements []*rep.MovementsRow
}

func cents(amount int64) *commonv1.Money { return &commonv1.Money{Amount: amount, Currency: "USD"} }

// transferAndBill says what a container cost only when its goods are on the shelf.
func (d driver) transferAndBill(id string) {
	origin := d.transfer(id, math.MaxInt)
	must(d, d.Transfer.RecordOpeningCosts, &tra.RecordOpeningCostsRequest{Costs: []*tra.OpeningCost{
		{WarehouseId: origin, Sku: id, Price: &commonv1.Price{UnitCost: cents(unitCost)}},
	}})
	must(d, d.Transfer.AddCharge, &tra.AddChargeRequest{RequestId: "bill", TransferId: id, Kind: tra.ChargeKind_CHARGE_KIND_FREIGHT, Amount: cents(freight)})
	d.history.locked(func() { d.history.reports.worth[id] = cargoUnits*unitCost + freight })
}

func (d driver) readBackReports() {
	record := &d.history.reports
	halfway := d.history.start.Add(d.history.now() / 2)
	record.followed = d.readReports(halfway)
	fetch(d, d.Reporting.Rebuild, &rep.RebuildRequest{})
	record.rebuilt = d.readReports(halfway)
}

func (d driver) readReports(from time.Time) reports {
	return reports{
		stock:     fetchReport(d, d.Reporting.ReportStock, &rep.ReportStockRequest{}, (*rep.ReportStockResponse).GetRows),
		movements: fetchReport(d, d.Reporting.ReportMovements, &rep.ReportMovementsRequest{FromTime: timestamppb.New(from)}, (*rep.ReportMovementsResponse).GetRows),
	}
}

// fetchReport asks again for as long as reporting says that it is behind.
func fetchReport[Q, R, Row any](d driver, call method[Q, grpc.ServerStreamingClient[R]], request Q, rowsOf func(*R) []Row) []Row {
	ctx, cancel := context.WithTimeout(d.ctx, reportPatience)
	defer cancel()
	for {
		rows, err := readReport(ctx, call, request, rowsOf)
		if err == nil {
			return rows
		}
		if !client.Undecided(err) || ctx.Err() != nil {
			d.abort(fmt.Errorf("read back %T: %w", request, err))
			return nil
		}
		sleep(ctx, maxBackOff)
	}
}

func readReport[Q, R, Row any](ctx context.Context, call method[Q, grpc.ServerStreamingClient[R]], request Q, rowsOf func(*R) []Row) (rows []Row, err error) {
	stream, err := call(ctx, request)
	if err != nil {
		return nil, err
	}
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, rowsOf(response)...)
	}
}

func (r *reportRecord) checkStock(complain complain) {
	type shelf struct{ physical, blocked, damaged int64 }
	reported := map[subject]shelf{}
	for _, row := range r.followed.stock {
		reported[stockOf(row.GetWarehouseId(), row.GetSku())] = shelf{row.GetPhysical(), row.GetBlocked().GetUnits(), row.GetDamaged().GetUnits()}
	}
	for _, row := range r.held {
		key := stockOf(row.GetWarehouseId(), row.GetSku())
		held := shelf{row.GetPhysical(), row.GetBlocked(), row.GetDamaged()}
		if reported[key] != held {
			complain("%s has %+v, and is reported as %+v", key.id, held, reported[key])
		}
		delete(reported, key)
	}
	for key, units := range reported {
		complain("%s is reported as %+v, and inventory has no such row", key.id, units)
	}
}

func (r *reportRecord) checkCosts(complain complain) {
	reported := map[string]int64{}
	for _, row := range r.followed.stock {
		reported[row.GetSku()] += row.GetTotal().GetValue().GetAmount()
	}
	for sku, worth := range r.worth {
		if reported[sku] != worth {
			complain("%s cost %d cents with its freight, and is valued at %d", sku, worth, reported[sku])
		}
	}
}

// sum is a Figure that can be compared.
type sum struct{ units, uncosted, value int64 }

func sumOf(figures ...*rep.Figure) (total sum) {
	for _, f := range figures {
		total.units += f.GetUnits()
		total.uncosted += f.GetUncosted()
		total.value += f.GetValue().GetAmount()
	}
	return total
}

// checkMovements also sets each closing against the stock report, which reaches it another way.
func (r *reportRecord) checkMovements(complain complain) {
	inStock := map[subject]sum{}
	for _, row := range r.followed.stock {
		inStock[stockOf(row.GetWarehouseId(), row.GetSku())] = sumOf(row.GetTotal())
	}
	for _, m := range r.followed.movements {
		key := stockOf(m.GetWarehouseId(), m.GetSku())
		added := sumOf(m.GetOpening(), m.GetBought(), m.GetCharges(), m.GetTransferred(), m.GetAssembled(), m.GetSold(), m.GetReturned(), m.GetAdjusted(), m.GetLost())
		closing := sumOf(m.GetClosing())
		if added != closing || closing != inStock[key] {
			complain("%s adds up to %+v, closes at %+v, and has %+v in stock", key.id, added, closing, inStock[key])
		}
		delete(inStock, key)
	}
	for key := range inStock {
		complain("%s is in stock, and has no row", key.id)
	}
}

func (r *reportRecord) checkRebuild(complain complain) {
	compareRows(complain, r.followed.stock, r.rebuilt.stock)
	compareRows(complain, r.followed.movements, r.rebuilt.movements)
}

// compareRows names only the first difference, since one missing row shifts all that follow.
func compareRows[Row proto.Message](complain complain, followed, rebuilt []Row) {
	for i := range min(len(followed), len(rebuilt)) {
		if !proto.Equal(followed[i], rebuilt[i]) {
			complain("{%v} came back as {%v}", followed[i], rebuilt[i])
			return
		}
	}
	if len(followed) != len(rebuilt) {
		complain("%d rows came back as %d", len(followed), len(rebuilt))
	}
}
