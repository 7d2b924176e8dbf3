package imports

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Evidence files what a transfer's later steps will need.
type Evidence struct {
	ID                 string   `arg:"" help:"The transfer's id."`
	Containers         []string `placeholder:"NUMBER=SEAL" help:"All its containers. A seal may be left out until it is known."`
	ETA                string   `placeholder:"TIME" help:"When the goods should be through customs."`
	ExportDeclaration  string   `placeholder:"TEXT" help:"Needed to depart across a border, or from a bonded warehouse."`
	BillOfLading       string   `placeholder:"TEXT" help:"Needed to depart by sea."`
	MasterBillOfLading string   `placeholder:"TEXT" help:"The carrier's own, if the other is a forwarder's house bill."`
	AirWaybill         string   `placeholder:"TEXT" help:"Needed to depart by air."`
	ConsignmentNote    string   `placeholder:"TEXT" help:"Needed to depart by road or rail."`
	TrackingNumber     string   `placeholder:"TEXT" help:"Needed to depart by express."`
	PortOfLoading      string   `placeholder:"LOCODE" help:"Where the main leg starts, such as CNYTN."`
	PortOfDischarge    string   `placeholder:"LOCODE" help:"Where it ends, such as NLRTM."`
	ReleaseDocument    string   `placeholder:"TEXT" help:"Shows that customs has released the goods."`
	DutyReceipt        string   `placeholder:"TEXT" help:"Shows that duty is paid."`
	DutyExemption      string   `placeholder:"TEXT" help:"Why no duty is owed."`
	operator.Remote    `embed:""`
}

func (e *Evidence) Run(ctx context.Context) error {
	request, err := e.request()
	if err != nil {
		return err
	}
	c, err := e.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	filed, err := c.Transfer.FileEvidence(ctx, request)
	if err != nil {
		return err
	}
	t := filed.GetTransfer()
	state := enum.Map[string, transferv1.TransferState]().Name(t.GetState())
	_, err = fmt.Printf("Filed. Transfer %s is %s.\nNext: %s.\n", t.GetId(), strings.ToUpper(state), t.GetNextStep())
	return err
}

// request has a new id each time: filing the same again does no harm, and may undo a correction on purpose.
func (e *Evidence) request() (*transferv1.FileEvidenceRequest, error) {
	eta, err := parseMoment("--eta", e.ETA)
	request := &transferv1.FileEvidenceRequest{
		RequestId: rand.Text(), TransferId: e.ID, Eta: stamp.Proto(eta),
		ExportDeclaration: e.ExportDeclaration, BillOfLading: e.BillOfLading, MasterBillOfLading: e.MasterBillOfLading,
		AirWaybill: e.AirWaybill, ConsignmentNote: e.ConsignmentNote, TrackingNumber: e.TrackingNumber,
		PortOfLoading: e.PortOfLoading, PortOfDischarge: e.PortOfDischarge,
		ReleaseDocument: e.ReleaseDocument, DutyReceipt: e.DutyReceipt, DutyExemption: e.DutyExemption,
	}
	for _, container := range e.Containers {
		number, seal, _ := strings.Cut(container, "=")
		request.Containers = append(request.Containers, &transferv1.Container{Number: number, Seal: seal})
	}
	return request, err
}
