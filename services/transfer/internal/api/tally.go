package api

import (
	"context"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

func (s *Server) RecordScans(ctx context.Context, req *transferv1.RecordScansRequest) (*transferv1.RecordScansResponse, error) {
	fields := new(apierr.Fields)
	result, err := submit(ctx, req, fields, transfer.Command{Step: transfer.RecordScans, Cartons: scans(fields, req), Replace: req.GetReplace()}, s.Store.RecordScans)
	if err != nil {
		return nil, err
	}
	response := &transferv1.RecordScansResponse{
		Transfer: wire.Head(result.Transfer.Head), Replayed: result.Replayed, Recorded: result.Scans.Recorded, Repeated: result.Scans.Repeated,
	}
	for _, carton := range result.Scans.Conflicting {
		response.ConflictingCartonIds = append(response.ConflictingCartonIds, string(carton))
	}
	return response, nil
}

func (s *Server) ReceiveTransfer(ctx context.Context, req *transferv1.ReceiveTransferRequest) (*transferv1.ReceiveTransferResponse, error) {
	fields := new(apierr.Fields)
	command := transfer.Command{
		Step: transfer.Receive, Increment: len(req.GetLines()) > 0, Shelve: req.GetPutAway(), Replace: req.GetReplace(),
		Seen: fields.Time(req.GetSeenUpdateTime(), "seen_update_time"),
	}
	switch {
	case command.Increment && len(req.GetTotals()) > 0:
		fields.Fail("totals", "cannot be given as well as lines: give this part as lines, or all that has come as totals")
	case command.Replace && len(req.GetTotals()) == 0:
		fields.Fail("replace", "needs totals, which say all that has come; scans are corrected with RecordScans")
	case command.Increment:
		command.Counts = totals(fields, "lines", req.GetLines())
	default:
		command.Counts = totals(fields, "totals", req.GetTotals())
	}
	t, replayed, err := s.do(ctx, req, fields, command)
	return &transferv1.ReceiveTransferResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) CompleteTally(ctx context.Context, req *transferv1.CompleteTallyRequest) (*transferv1.CompleteTallyResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{Step: transfer.CompleteTally, Counts: totals(fields, "totals", req.GetTotals())})
	return &transferv1.CompleteTallyResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) PutAway(ctx context.Context, req *transferv1.PutAwayRequest) (*transferv1.PutAwayResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{Step: transfer.PutAway, Counts: items(fields, req.GetLines())})
	return &transferv1.PutAwayResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) ResolveException(ctx context.Context, req *transferv1.ResolveExceptionRequest) (*transferv1.ResolveExceptionResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{Step: transfer.ResolveException, Reason: req.GetReason(), Verdict: transfer.Verdict{
		SKU: fields.Master(req.GetSku(), "sku"), Kind: wire.Kinds.Name(req.GetKind()), Resolution: wire.Resolutions.Name(req.GetResolution()), Quantity: req.GetQuantity(),
		Label: fields.Label(req, ""), Seen: fields.Time(req.GetSeenUpdateTime(), "seen_update_time"),
	}})
	return &transferv1.ResolveExceptionResponse{Transfer: t, Replayed: replayed}, err
}
