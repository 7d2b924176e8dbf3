package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

const (
	defaultLedgerPage = 1000
	maxLedgerPage     = 10_000
)

func (s *Server) ReadLedger(ctx context.Context, req *inventoryv1.ReadLedgerRequest) (*inventoryv1.ReadLedgerResponse, error) {
	size := min(cmp.Or(int(req.GetPageSize()), defaultLedgerPage), maxLedgerPage)
	part, err := s.Store.ReadLedger(ctx, store.LedgerRange{After: req.GetAfterId(), Until: req.GetUntilId(), Size: size})
	if err != nil {
		return nil, err
	}
	response := &inventoryv1.ReadLedgerResponse{
		ThroughId: req.GetAfterId(), HeadId: part.Head, HeadTime: stamp.Proto(part.HeadTime), AfterRecordTime: stamp.Proto(part.AfterRecordTime),
	}
	bytes := 0
	for _, e := range part.Entries {
		entry := wire.LedgerEntry(e)
		bytes += proto.Size(entry)
		if bytes > page.MaxBytes {
			break
		}
		response.Entries = append(response.Entries, entry)
		response.ThroughId = e.ID
	}
	return response, nil
}
