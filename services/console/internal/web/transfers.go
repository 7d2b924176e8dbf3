package web

import (
	"net/url"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/durable"
)

const cardsPerColumn = 8

// boardStates are those that an open transfer can be in, in the order of its journey.
var boardStates = []transferv1.TransferState{
	transferv1.TransferState_TRANSFER_STATE_DRAFT, transferv1.TransferState_TRANSFER_STATE_DISPATCHED, transferv1.TransferState_TRANSFER_STATE_ON_OCEAN,
	transferv1.TransferState_TRANSFER_STATE_CUSTOMS_HOLD, transferv1.TransferState_TRANSFER_STATE_PORT_ARRIVED, transferv1.TransferState_TRANSFER_STATE_WAREHOUSE_INBOUND,
	transferv1.TransferState_TRANSFER_STATE_AVAILABLE, transferv1.TransferState_TRANSFER_STATE_RETURNING, transferv1.TransferState_TRANSFER_STATE_RETURNED,
	transferv1.TransferState_TRANSFER_STATE_LOST,
}

type column struct {
	State transferv1.TransferState
	Cards []*transferv1.Transfer
	More  bool
}

func (v *visit) narrowRoute() {
	if v.Get("origin") == "" {
		v.narrow("destination", access.ByWarehouse)
	}
}

func (v *visit) route() *transferv1.ListTransfersRequest {
	return &transferv1.ListTransfersRequest{OriginWarehouseId: v.Get("origin"), DestinationWarehouseId: v.Get("destination"), ContainerNumber: v.Get("container")}
}

// transfers shows the open ones as a board, or with "state" in the query, a list.
func transfers(v *visit) {
	v.narrowRoute()
	page := struct {
		Board *panel[[]column]
		List  *panel[*transferv1.ListTransfersResponse]
		// Own are the warehouses of the user's scope.
		Own []string
	}{Own: v.scope(access.ByWarehouse)}
	if request := v.route(); v.Get("state") != "" {
		request.State, request.StuckOnly = choice[transferv1.TransferState](v, "state", transferv1.TransferState_value), v.Get("state") == "stuck"
		request.OpenOnly = request.GetState() != 0
		page.List = list(v, "page", v.Transfer.ListTransfers, request)
	} else {
		page.Board = start(v, func(p *panel[[]column]) { p.data, p.problem = v.board() })
	}
	v.show("transfers", page)
}

func (v *visit) board() (columns []column, failed *problem) {
	lists, failed := gather(v, boardStates, v.Transfer.ListTransfers, func(state transferv1.TransferState) *transferv1.ListTransfersRequest {
		request := v.route()
		request.State, request.OpenOnly, request.PageSize = state, true, cardsPerColumn
		return request
	})
	if len(lists) < len(boardStates) { // the rest no longer line up with their states
		return nil, failed
	}
	for i, state := range boardStates {
		// The usual path always shows; the rest only when there is something on it.
		cards := lists[i].GetTransfers()
		if len(cards) > 0 || state <= transferv1.TransferState_TRANSFER_STATE_WAREHOUSE_INBOUND {
			columns = append(columns, column{State: state, Cards: cards, More: lists[i].GetNextPageToken() != ""})
		}
	}
	return columns, failed
}

// exception is a discrepancy, with the resolutions that apply to its kind.
type exception struct {
	*transferv1.Discrepancy
	Resolutions []transferv1.Resolution
}

func oneTransfer(v *visit) {
	id := v.Get("id")
	page := struct {
		Story      *panel[*transferv1.GetTransferResponse]
		Cartons    *panel[*transferv1.ListCartonDiscrepanciesResponse]
		Exceptions []exception
		Workflow   string
		MayResolve bool
	}{
		Story:      list(v, "timeline", v.Transfer.GetTransfer, &transferv1.GetTransferRequest{TransferId: id}),
		Cartons:    list(v, "cartons", v.Transfer.ListCartonDiscrepancies, &transferv1.ListCartonDiscrepanciesRequest{TransferId: id}),
		MayResolve: v.may(transferv1.TransferService_ResolveException_FullMethodName),
	}
	for _, d := range page.Story.Data().GetTransfer().GetDiscrepancies() {
		e := exception{d, []transferv1.Resolution{transferv1.Resolution_RESOLUTION_ACCEPT, transferv1.Resolution_RESOLUTION_WRITE_OFF}}
		switch d.GetKind() {
		case transferv1.DiscrepancyKind_DISCREPANCY_KIND_SHORT:
			e.Resolutions = append(e.Resolutions, transferv1.Resolution_RESOLUTION_RECEIVE_LATE, transferv1.Resolution_RESOLUTION_KEEP_WAITING)
		case transferv1.DiscrepancyKind_DISCREPANCY_KIND_OVER:
			e.Resolutions = append(e.Resolutions, transferv1.Resolution_RESOLUTION_KEEP_WAITING)
		}
		page.Exceptions = append(page.Exceptions, e)
	}
	if v.TemporalUI != "" {
		page.Workflow = strings.TrimSuffix(v.TemporalUI, "/") + "/workflows/" + url.PathEscape(durable.WorkflowID("transfer", id))
	}
	v.showAs(page.Story.Problem().status(), "transfer", page)
}

func resolveException(v *visit) {
	submit(v, "resolve", v.Transfer.ResolveException, &transferv1.ResolveExceptionRequest{
		RequestId: v.Get("request"), TransferId: v.Get("id"), Sku: v.Get("sku"), Quantity: new(v.number("quantity")), Reason: v.Get("reason"),
		Kind:           choice[transferv1.DiscrepancyKind](v, "kind", transferv1.DiscrepancyKind_value),
		Resolution:     choice[transferv1.Resolution](v, "resolution", transferv1.Resolution_value),
		SeenUpdateTime: timestamppb.New(time.UnixMicro(v.number("seen"))),
	})
}
