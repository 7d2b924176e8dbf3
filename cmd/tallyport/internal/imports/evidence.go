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
	ID                string   `arg:"" help:"The transfer's id."`
	Containers        []string `placeholder:"NUMBER=SEAL" help:"All its containers. A seal may be left out until it is known."`
	DepartureEvidence `embed:""`
	ReleaseEvidence   `embed:""`
	operator.Remote   `embed:""`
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
	eta, err := parseETA(e.ETA)
	request := &transferv1.FileEvidenceRequest{
		RequestId: rand.Text(), TransferId: e.ID, Eta: stamp.Proto(eta), Containers: sealed(e.Containers),
		ExportDeclaration: e.ExportDeclaration, BillOfLading: e.BillOfLading, MasterBillOfLading: e.MasterBillOfLading,
		AirWaybill: e.AirWaybill, ConsignmentNote: e.ConsignmentNote, TrackingNumber: e.TrackingNumber,
		PortOfLoading: e.PortOfLoading, PortOfDischarge: e.PortOfDischarge,
		ReleaseDocument: e.ReleaseDocument, DutyReceipt: e.DutyReceipt, DutyExemption: e.DutyExemption,
	}
	return request, err
}
