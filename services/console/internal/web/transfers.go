package web

import (
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/pkg/access"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const cardsPerColumn = 8

// boardStates are those that an open transfer can be in, in the order of its journey.
var boardStates = []tr.TransferState{
	tr.TransferState_TRANSFER_STATE_DRAFT, tr.TransferState_TRANSFER_STATE_DISPATCHED, tr.TransferState_TRANSFER_STATE_ON_OCEAN,
	tr.TransferState_TRANSFER_STATE_CUSTOMS_HOLD, tr.TransferState_TRANSFER_STATE_PORT_ARRIVED, tr.TransferState_TRANSFER_STATE_WAREHOUSE_INBOUND,
	tr.TransferState_TRANSFER_STATE_AVAILABLE, tr.TransferState_TRANSFER_STATE_RETURNING, tr.TransferState_TRANSFER_STATE_RETURNED, tr.TransferState_TRANSFER_STATE_LOST,
}

type column struct {
	State tr.TransferState
	Cards []*tr.Transfer
	More  bool
}

func (v *visit) narrowRoute() {
	if v.Get("origin") == "" {
		v.narrow("destination", access.ByWarehouse)
	}
}

func (v *visit) route() *tr.ListTransfersRequest {
	return &tr.ListTransfersRequest{OriginWarehouseId: v.Get("origin"), DestinationWarehouseId: v.Get("destination"), ContainerNumber: v.Get("container")}
}

// transfers shows the open ones as a board, or with "state" in the query, a list.
func transfers(v *visit) {
	v.narrowRoute()
	page := struct {
		Board *panel[[]column]
		List  *panel[*tr.ListTransfersResponse]
		// Own are the warehouses of the user's scope.
		Own []string
	}{Own: v.scope(access.ByWarehouse)}
	if request := v.route(); v.Get("state") != "" {
		request.State, request.StuckOnly = choice[tr.TransferState](v, "state", tr.TransferState_value), v.Get("state") == "stuck"
		request.OpenOnly = request.GetState() != 0
		page.List = list(v, "page", v.Transfer.ListTransfers, request)
	} else {
		page.Board = start(v, func(p *panel[[]column]) { p.data, p.problem = v.board() })
	}
	v.show("transfers", page)
}

func (v *visit) board() (columns []column, failed *problem) {
	lists, failed := gather(v, boardStates, v.Transfer.ListTransfers, func(state tr.TransferState) *tr.ListTransfersRequest {
		request := v.route()
		request.State, request.OpenOnly, request.PageSize = state, true, cardsPerColumn
		return request
	})
	for i := 0; i < len(lists) && len(lists) == len(boardStates); i++ {
		// The usual path always shows; the rest only when there is something on it.
		state, cards := boardStates[i], lists[i].GetTransfers()
		if len(cards) > 0 || state <= tr.TransferState_TRANSFER_STATE_WAREHOUSE_INBOUND {
			columns = append(columns, column{State: state, Cards: cards, More: lists[i].GetNextPageToken() != ""})
		}
	}
	return columns, failed
}

// exception is a discrepancy, with the resolutions that apply to its kind.
type exception struct {
	*tr.Discrepancy
	Resolutions []tr.Resolution
}

func oneTransfer(v *visit) {
	id := v.Get("id")
	page := struct {
		Story      *panel[*tr.GetTransferResponse]
		Cartons    *panel[*tr.ListCartonDiscrepanciesResponse]
		Exceptions []exception
		Workflow   string
		MayResolve bool
	}{
		Story:      list(v, "timeline", v.Transfer.GetTransfer, &tr.GetTransferRequest{TransferId: id}),
		Cartons:    list(v, "cartons", v.Transfer.ListCartonDiscrepancies, &tr.ListCartonDiscrepanciesRequest{TransferId: id}),
		MayResolve: v.may(tr.TransferService_ResolveException_FullMethodName),
	}
	for _, d := range page.Story.Data().GetTransfer().GetDiscrepancies() {
		e := exception{d, []tr.Resolution{tr.Resolution_RESOLUTION_ACCEPT, tr.Resolution_RESOLUTION_WRITE_OFF}}
		switch d.GetKind() {
		case tr.DiscrepancyKind_DISCREPANCY_KIND_SHORT:
			e.Resolutions = append(e.Resolutions, tr.Resolution_RESOLUTION_RECEIVE_LATE, tr.Resolution_RESOLUTION_KEEP_WAITING)
		case tr.DiscrepancyKind_DISCREPANCY_KIND_OVER:
			e.Resolutions = append(e.Resolutions, tr.Resolution_RESOLUTION_KEEP_WAITING)
		}
		page.Exceptions = append(page.Exceptions, e)
	}
	if v.TemporalUI != "" {
		page.Workflow = strings.TrimSuffix(v.TemporalUI, "/") + "/workflows/" + url.PathEscape("transfer/"+id)
	}
	v.showAs(page.Story.Problem().status(), "transfer", page)
}

func resolveException(v *visit) {
	submit(v, "resolve", v.Transfer.ResolveException, &tr.ResolveExceptionRequest{
		RequestId: v.Get("request"), TransferId: v.Get("id"), Sku: v.Get("sku"), Quantity: new(v.number("quantity")), Reason: v.Get("reason"),
		Kind: choice[tr.DiscrepancyKind](v, "kind", tr.DiscrepancyKind_value), Resolution: choice[tr.Resolution](v, "resolution", tr.Resolution_value),
	})
}
