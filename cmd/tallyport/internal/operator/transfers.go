package operator

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
)

var (
	states = enum.Map[string, transferv1.TransferState]()
	steps  = enum.Map[string, transferv1.Step]()
	kinds  = enum.Map[string, transferv1.DiscrepancyKind]()
	pools  = enum.Map[string, transferv1.Pool]()
)

// StateOf spells a transfer's state.
func StateOf(state transferv1.TransferState) string {
	return strings.ToUpper(states.Name(state))
}

const timeLayout = "2006-01-02 15:04Z"

func when(stamp *timestamppb.Timestamp) string {
	if stamp == nil {
		return "-"
	}
	return stamp.AsTime().Format(timeLayout)
}

func worth(value *commonv1.Money) string {
	if value == nil {
		return "-"
	}
	return money.Of(value).String()
}

func printJSON(message proto.Message) error {
	text, err := protojson.Marshal(message)
	if err == nil {
		_, err = fmt.Printf("%s\n", text)
	}
	return err
}

// ListTransfers prints transfers.
type ListTransfers struct {
	Remote    `embed:""`
	Stuck     bool   `help:"Only those that have passed their deadline."`
	All       bool   `help:"Closed ones too."`
	Container string `placeholder:"NUMBER" help:"Only those with this container."`
	SKU       string `placeholder:"SKU" help:"Only those that hold this master SKU."`
	JSON      bool   `help:"Print one JSON object a line."`
}

func (l *ListTransfers) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	transfers := client.All(func(token string) (*transferv1.ListTransfersResponse, error) {
		return c.Transfer.ListTransfers(ctx, &transferv1.ListTransfersRequest{
			StuckOnly: l.Stuck, OpenOnly: !l.All, ContainerNumber: l.Container, Sku: l.SKU, PageSize: PageSize, PageToken: token,
		})
	}, (*transferv1.ListTransfersResponse).GetTransfers)
	header := []any{"TRANSFER", "STATE", "FROM", "TO", "DUE", "NEXT"}
	return printMessages(header, transfers, func(t *transferv1.Transfer) []any {
		return []any{t.GetId(), StateOf(t.GetState()), t.GetOriginWarehouseId(), t.GetDestinationWarehouseId(), due(t), t.GetNextStep()}
	}, l.JSON)
}

func due(t *transferv1.Transfer) string {
	if t.GetStuck() {
		return when(t.GetDueTime()) + " STUCK"
	}
	return when(t.GetDueTime())
}

// ReadTransfer returns a transfer with the whole of its timeline.
func ReadTransfer(ctx context.Context, c *client.Client, id string) (*transferv1.GetTransferResponse, error) {
	story := new(transferv1.GetTransferResponse)
	timeline, err := client.Collect(client.All(func(token string) (*transferv1.GetTransferResponse, error) {
		page, err := c.Transfer.GetTransfer(ctx, &transferv1.GetTransferRequest{TransferId: id, PageSize: PageSize, PageToken: token})
		story.Transfer, story.PendingStep = page.GetTransfer(), page.GetPendingStep()
		return page, err
	}, (*transferv1.GetTransferResponse).GetTimeline))
	story.Timeline = timeline
	return story, err
}

// ShowTransfer prints one transfer.
type ShowTransfer struct {
	ID     string `arg:"" help:"The transfer's id."`
	Remote `embed:""`
	JSON   bool `help:"Print it as JSON."`
}

func (s *ShowTransfer) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	story, err := ReadTransfer(ctx, c, s.ID)
	if err != nil {
		return err
	}
	if s.JSON {
		return printJSON(story)
	}
	out := newColumns(os.Stdout)
	describe(out, story)
	title := []any{"\nCARTON", "SKU", "DISCREPANCY", "PACKED", "SCANNED", "DAMAGED"}
	for carton, err := range client.All(func(token string) (*transferv1.ListCartonDiscrepanciesResponse, error) {
		return c.Transfer.ListCartonDiscrepancies(ctx, &transferv1.ListCartonDiscrepanciesRequest{TransferId: s.ID, PageSize: PageSize, PageToken: token})
	}, (*transferv1.ListCartonDiscrepanciesResponse).GetDiscrepancies) {
		if err != nil {
			return err
		}
		if title != nil {
			out.row(title[0], title[1:]...)
			title = nil
		}
		var names []string
		for _, kind := range carton.GetKinds() {
			names = append(names, kinds.Name(kind))
		}
		out.row(carton.GetCartonId(), carton.GetSku(), strings.Join(names, ", "), carton.GetPacked(), carton.GetScanned(), carton.GetDamaged())
	}
	out.row("\nHAPPENED", "REPORTED", "BY", "STEP", "NOTE")
	for _, e := range story.GetTimeline() {
		note := e.GetNote()
		if e.GetRefusal() != nil {
			note = "REFUSED: " + e.GetRefusal().GetMessage()
		}
		out.row(when(e.GetOccurredAt()), when(e.GetRecordTime()), e.GetCaller(), steps.Name(e.GetStep()), note)
	}
	return out.Flush()
}

func describe(out columns, story *transferv1.GetTransferResponse) {
	t := story.GetTransfer()
	fmt.Fprintf(out, "Transfer %s is %s, from %s to %s.\n", t.GetId(), StateOf(t.GetState()), t.GetOriginWarehouseId(), t.GetDestinationWarehouseId())
	if t.GetOpen() {
		fmt.Fprintf(out, "Next: %s. Due: %s.\n", t.GetNextStep(), due(t))
	}
	if step := steps.Name(story.GetPendingStep()); step != "" {
		fmt.Fprintf(out, "The step %s has begun, and waits for inventory or dispatch.\n", step)
	}
	out.row("\nSKU", "UNIT VALUE", "PLANNED", "LOADED", "RECEIVED", "UNDERWAY", "RECEIVING", "QUARANTINED", "PUT AWAY", "RETURNED", "WRITTEN OFF", "REMOVED")
	for _, l := range t.GetLines() {
		out.row(l.GetSku(), worth(l.GetDeclaredValue()), l.GetPlanned(), l.GetLoaded(), l.GetReceived(),
			l.GetUnderway(), l.GetReceiving(), l.GetQuarantined(), l.GetPutAway(), l.GetReturned(), l.GetWrittenOff(), l.GetRemoved())
	}
	describeLots(out, t)
	for i, d := range t.GetDiscrepancies() {
		if i == 0 {
			out.row("\nSKU", "DISCREPANCY", "UNITS", "OPEN", "VALUE")
		}
		out.row(d.GetSku(), kinds.Name(d.GetKind()), d.GetQuantity(), d.GetOpen(), worth(d.GetTotalValue()))
	}
}

func describeLots(out columns, t *transferv1.Transfer) {
	titled := false
	for _, l := range t.GetLines() {
		for _, each := range l.GetLots() {
			if !titled {
				out.row("\nSKU", "LOT", "EXPIRY", "PACKED", "RECEIVED", "DAMAGED", "RECEIVING")
				titled = true
			}
			out.row(l.GetSku(), each.GetLot(), cmp.Or(each.GetExpiryDate(), "-"), each.GetPacked(), each.GetReceived(), each.GetDamaged(), each.GetReceiving())
		}
	}
}

// GoodsInTransit prints what is between two shelves.
type GoodsInTransit struct {
	Remote `embed:""`
}

func (g *GoodsInTransit) Run(ctx context.Context) error {
	c, err := g.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	out := newColumns(os.Stdout)
	out.row("POOL", "FROM", "TO", "SKU", "UNITS", "DECLARED VALUE")
	var totals []*commonv1.Money
	for goods, err := range client.All(func(token string) (*transferv1.ListGoodsInTransitResponse, error) {
		page, err := c.Transfer.ListGoodsInTransit(ctx, &transferv1.ListGoodsInTransitRequest{PageSize: PageSize, PageToken: token})
		totals = append(totals, page.GetTotalValues()...)
		return page, err
	}, (*transferv1.ListGoodsInTransitResponse).GetGoods) {
		if err != nil {
			return err
		}
		out.row(pools.Name(goods.GetPool()), goods.GetOriginWarehouseId(), goods.GetDestinationWarehouseId(), goods.GetSku(), goods.GetQuantity(), worth(goods.GetTotalValue()))
	}
	for _, total := range totals {
		out.row("total", "", "", "", "", worth(total))
	}
	return out.Flush()
}
