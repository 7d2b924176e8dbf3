package imports

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Step is what the commands for a transfer's steps share. A step that is taken once has a fixed
// request id, so running its command again is a repeat.
type Step struct {
	ID string `arg:"" help:"The transfer's id."`
	At string `placeholder:"TIME" help:"When it happened, if not now."`
}

type stepAnswer interface {
	GetTransfer() *transferv1.Transfer
}

// take makes the step's call, and prints where the transfer stands.
func (s Step) take(remote operator.Remote, call func(transferv1.TransferServiceClient, *timestamppb.Timestamp) (stepAnswer, error)) error {
	var at time.Time
	var err error
	if !isNow(s.At) { // the server's clock says when now is
		at, err = parsePast("--at", s.At, table.Clock{})
	}
	if err != nil {
		return err
	}
	c, err := remote.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := call(c.Transfer, stamp.Proto(at))
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED {
		return fmt.Errorf("transfer %s has taken this step already, with other details: see `tallyport transfer show`", s.ID)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Println(standingOf(answer.GetTransfer()))
	return err
}

// Dispatch reports that a transfer's goods have left the shelf.
type Dispatch struct {
	Step            `embed:""`
	Loaded          string   `placeholder:"FILE" help:"A packing list of what was loaded, if that is less than planned or of other lots."`
	Containers      []string `placeholder:"NUMBER=SEAL" help:"Needed by sea, unless it is loose cargo."`
	LooseCargo      bool     `help:"The goods have no container of their own."`
	DateConfirmed   bool     `help:"The time is right, though it is more than a week before the transfer was created."`
	Packing         `embed:""`
	Columns         map[string]string `mapsep:"," placeholder:"FIELD=HEADER,..." help:"The file's own names for its columns."`
	Reading         table.Options     `embed:""`
	operator.Remote `embed:""`
}

func (d *Dispatch) Run(ctx context.Context) (err error) {
	request := &transferv1.DispatchTransferRequest{
		RequestId: "dispatch", TransferId: d.ID, Containers: sealed(d.Containers), LooseCargo: d.LooseCargo, DateConfirmed: d.DateConfirmed,
	}
	if d.Loaded != "" {
		request.Lines, err = d.readLoaded(ctx)
	}
	if err != nil {
		return err
	}
	return d.take(d.Remote, func(c transferv1.TransferServiceClient, at *timestamppb.Timestamp) (stepAnswer, error) {
		request.OccurredAt = at
		return c.DispatchTransfer(ctx, request)
	})
}

func (d *Dispatch) readLoaded(ctx context.Context) ([]*transferv1.Line, error) {
	r := newReport()
	defer r.flush()
	lines, err := d.readLines(d.Loaded, Options{Columns: d.Columns, Reading: d.Reading}, r)
	if err != nil {
		return nil, err
	}
	c, err := d.ConnectSplit(client.Addresses{Inventory: d.InventoryAddress})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return lines, checkLotZeros(ctx, c, lines, nil)
}

// sealed reads containers that are written as NUMBER=SEAL.
func sealed(texts []string) (containers []*transferv1.Container) {
	for _, text := range texts {
		number, seal, _ := strings.Cut(text, "=")
		containers = append(containers, &transferv1.Container{Number: number, Seal: seal})
	}
	return containers
}

// DepartureEvidence is the flags for what a transfer needs to depart.
type DepartureEvidence struct {
	ETA                string `placeholder:"TIME" help:"When the goods should be through customs, or have arrived. A date alone means the end of that day."`
	ExportDeclaration  string `placeholder:"TEXT" help:"Needed to depart across a border, or from a bonded warehouse."`
	BillOfLading       string `placeholder:"TEXT" help:"Needed to depart by sea."`
	MasterBillOfLading string `placeholder:"TEXT" help:"The carrier's own, if the other is a forwarder's house bill."`
	AirWaybill         string `placeholder:"TEXT" help:"Needed to depart by air."`
	ConsignmentNote    string `placeholder:"TEXT" help:"Needed to depart by road or rail."`
	TrackingNumber     string `placeholder:"TEXT" help:"Needed to depart by express."`
	PortOfLoading      string `placeholder:"LOCODE" help:"Where the main leg starts, such as CNYTN."`
	PortOfDischarge    string `placeholder:"LOCODE" help:"Where it ends, such as NLRTM."`
}

// parseETA takes a date alone in UTC, since some hours make no difference to an estimate.
func parseETA(text string) (time.Time, error) {
	day, err := table.Clock{Zone: time.UTC}.Parse(text)
	if err == nil && table.IsDateOnly(text) {
		return endOfDay(day, time.UTC), nil
	}
	return parseMoment("--eta", text)
}

// Depart reports that a transfer is on its main leg.
type Depart struct {
	Step              `embed:""`
	DepartureEvidence `embed:""`
	operator.Remote   `embed:""`
}

func (d *Depart) Run(ctx context.Context) error {
	eta, err := parseETA(d.ETA)
	if err != nil {
		return err
	}
	return d.take(d.Remote, func(c transferv1.TransferServiceClient, at *timestamppb.Timestamp) (stepAnswer, error) {
		return c.DepartTransfer(ctx, &transferv1.DepartTransferRequest{
			RequestId: "depart", TransferId: d.ID, OccurredAt: at, Eta: stamp.Proto(eta), ExportDeclaration: d.ExportDeclaration,
			BillOfLading: d.BillOfLading, AirWaybill: d.AirWaybill, ConsignmentNote: d.ConsignmentNote, TrackingNumber: d.TrackingNumber,
			MasterBillOfLading: d.MasterBillOfLading, PortOfLoading: d.PortOfLoading, PortOfDischarge: d.PortOfDischarge,
		})
	})
}

// ReleaseEvidence is the flags for what a transfer needs to clear customs.
type ReleaseEvidence struct {
	ReleaseDocument string `placeholder:"TEXT" help:"Customs' release. Needed across a border, or into a bonded warehouse."`
	DutyReceipt     string `placeholder:"TEXT" help:"Shows that duty is paid."`
	DutyExemption   string `placeholder:"TEXT" help:"Why no duty is owed."`
}

// Clear reports that a transfer has arrived, and is through customs.
type Clear struct {
	Step            `embed:""`
	ReleaseEvidence `embed:""`
	operator.Remote `embed:""`
}

func (r *Clear) Run(ctx context.Context) error {
	return r.take(r.Remote, func(c transferv1.TransferServiceClient, at *timestamppb.Timestamp) (stepAnswer, error) {
		return c.ClearCustoms(ctx, &transferv1.ClearCustomsRequest{
			RequestId: "clear", TransferId: r.ID, OccurredAt: at, ReleaseDocument: r.ReleaseDocument, DutyReceipt: r.DutyReceipt, DutyExemption: r.DutyExemption,
		})
	})
}

// PutAway makes all that is ready sellable.
type PutAway struct {
	Step            `embed:""`
	DateConfirmed   bool `help:"The time is right, though it is more than a week before the transfer entered its state."`
	operator.Remote `embed:""`
}

// Run has a new request id each time, since more may have come.
func (p *PutAway) Run(ctx context.Context) error {
	return p.take(p.Remote, func(c transferv1.TransferServiceClient, at *timestamppb.Timestamp) (stepAnswer, error) {
		return c.PutAway(ctx, &transferv1.PutAwayRequest{RequestId: rand.Text(), TransferId: p.ID, OccurredAt: at, DateConfirmed: p.DateConfirmed})
	})
}
