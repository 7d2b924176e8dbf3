package imports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Transfer creates a transfer from a packing list.
type Transfer struct {
	File      string  `arg:"" help:"A packing list with the columns sku and quantity, and perhaps carton, cartons, units per carton, unit value, currency, lot and expiry; or a replenishment report."`
	ID        string  `required:"" placeholder:"ID" help:"The new transfer's id."`
	From      string  `placeholder:"ID" help:"The origin warehouse. Of a replenishment report, it picks the rows."`
	To        string  `placeholder:"ID" help:"The destination warehouse. Of a replenishment report, it picks the rows."`
	Mode      string  `enum:"ocean,air,road,rail,express" default:"ocean" help:"ocean, air, road, rail or express."`
	Tolerance float64 `default:"2" placeholder:"PERCENT" help:"How far a line's count may be off without an exception (${default})."`
	Packing   `embed:""`

	Underway   string            `group:"Goods that have left already" enum:",dispatched,on_ocean,port_arrived" default:"" placeholder:"STATE" help:"dispatched, on_ocean or port_arrived."`
	Containers map[string]string `group:"Goods that have left already" mapsep:"," placeholder:"NUMBER=SEAL,..." help:"Their containers."`
	LooseCargo bool              `group:"Goods that have left already" help:"They have no container of their own."`
	Documents  map[string]string `group:"Goods that have left already" mapsep:"," placeholder:"NAME=TEXT,..." help:"Such as export_declaration and bill_of_lading."`
	ETA        string            `group:"Goods that have left already" placeholder:"TIME" help:"When they should be through customs."`
	Options    `embed:""`
}

type transferSummary struct {
	ID       string `json:"id"`
	State    string `json:"state"`
	SKUs     int    `json:"skus"`
	Units    int64  `json:"units"`
	Cartons  int    `json:"cartons"`
	Replayed bool   `json:"replayed"`
}

func (s transferSummary) String() string {
	text := fmt.Sprintf("Transfer %s: %s. SKUs: %d. Units: %d. Cartons: %d.", s.ID, s.State, s.SKUs, s.Units, s.Cartons)
	if s.Replayed {
		text += " An earlier run created it."
	}
	return text
}

func (t *Transfer) Run(ctx context.Context) error {
	r := newReport()
	defer r.flush()
	request, err := t.request()
	if err != nil {
		return err
	}
	err = t.readGoods(request, r)
	if err != nil {
		return err
	}
	err = apierr.Validate(request)
	if err != nil {
		return err
	}
	c, err := t.ConnectSplit(client.Addresses{Inventory: t.InventoryAddress, SKUMapping: t.SKUMappingAddress})
	if err != nil {
		return err
	}
	defer c.Close()
	err = checkLotZeros(ctx, c, request.GetLines(), nil)
	if err != nil {
		return err
	}
	err = declareValues(ctx, c, request.GetLines())
	if err != nil {
		return err
	}
	summary := summariseLines(request.GetLines())
	summary.ID, summary.State = t.ID, strings.ToUpper(cmp.Or(t.Underway, "draft"))
	if !t.DryRun {
		created, err := c.Transfer.CreateTransfer(ctx, request)
		if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED {
			return &apierr.ExistsError{Kind: "transfer", ID: t.ID}
		}
		if err != nil {
			return err
		}
		summary.Replayed = created.GetReplayed()
	}
	return t.summarise(r, summary)
}

func (t *Transfer) request() (*transferv1.CreateTransferRequest, error) {
	if !(t.Tolerance >= 0 && t.Tolerance <= 100) {
		return nil, errors.New("--tolerance must be from 0 to 100")
	}
	request := &transferv1.CreateTransferRequest{
		RequestId: "create", TransferId: t.ID,
		Mode: enum.Map[string, transferv1.TransportMode]().Proto(t.Mode), ToleranceBasisPoints: new(int32(math.Round(t.Tolerance * 100))),
	}
	if t.Underway == "" {
		if len(t.Containers)+len(t.Documents)+len(t.ETA) > 0 || t.LooseCargo {
			return nil, errors.New("containers, documents and an ETA need --underway: a draft gets them with its later steps")
		}
		return request, nil
	}
	eta, err := parseETA(t.ETA)
	request.Underway = &transferv1.Underway{
		State: enum.Map[string, transferv1.TransferState]().Proto(t.Underway), LooseCargo: t.LooseCargo,
		Eta: stamp.Proto(eta), Documents: new(transferv1.Documents),
	}
	for _, number := range slices.Sorted(maps.Keys(t.Containers)) {
		request.Underway.Containers = append(request.Underway.Containers, &transferv1.Container{Number: number, Seal: t.Containers[number]})
	}
	documents := request.GetUnderway().GetDocuments().ProtoReflect()
	for name, text := range t.Documents {
		field := documents.Descriptor().Fields().ByTextName(name)
		if field == nil {
			return nil, fmt.Errorf("--documents: %q is not a field of Documents, such as export_declaration or bill_of_lading", name)
		}
		documents.Set(field, protoreflect.ValueOfString(text))
	}
	return request, err
}

// declareValues gives the SKUs for which the file has no value that of their product record.
func declareValues(ctx context.Context, c *client.Client, lines []*transferv1.Line) error {
	declared := map[string]bool{}
	for _, line := range lines {
		declared[line.GetSku()] = declared[line.GetSku()] || line.GetDeclaredValue() != nil
	}
	for _, line := range lines {
		if declared[line.GetSku()] {
			continue
		}
		found, err := c.SKUMapping.GetProduct(ctx, &skumappingv1.GetProductRequest{Sku: line.GetSku()})
		if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
			return err
		}
		line.DeclaredValue, declared[line.GetSku()] = found.GetProduct().GetDeclaredValue(), true
	}
	return nil
}

func summariseLines(lines []*transferv1.Line) (s transferSummary) {
	skus, cartons := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		skus[line.GetSku()], cartons[line.GetCartonId()], s.Units = true, true, s.Units+line.GetQuantity()
	}
	delete(cartons, "")
	s.SKUs, s.Cartons = len(skus), len(cartons)
	return s
}
