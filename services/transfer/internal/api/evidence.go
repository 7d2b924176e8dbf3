package api

import (
	"context"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

func (s *Server) FileEvidence(ctx context.Context, req *transferv1.FileEvidenceRequest) (*transferv1.FileEvidenceResponse, error) {
	fields := new(apierr.Fields)
	command := transfer.Command{
		Step: transfer.FileEvidence, Containers: containers(req.GetContainers()), Documents: documents(req, req), ETA: fields.Time(req.GetEta(), "eta"),
	}
	result, err := submit(ctx, req, fields, command, s.takeStep)
	if err != nil {
		return nil, err
	}
	// Events that waited for the evidence may have taken it further.
	now, err := s.Store.Transfer(ctx, result.Transfer.ID)
	return &transferv1.FileEvidenceResponse{Transfer: wire.Transfer(now), Replayed: result.Replayed}, err
}

// catchUp lets the events that waited for a step take their own before its caller looks again.
func (s *Server) catchUp(ctx context.Context, head transfer.Head) {
	if !head.TakesEvidence() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	_ = s.Follower.CatchUp(ctx, head.ID) // the caller's step stands, and the sweep does what is left
}
