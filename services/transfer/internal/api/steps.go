package api

import (
	"cmp"
	"context"
	"errors"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// defaultTolerance is in basis points.
const defaultTolerance = 200

func (s *Server) CreateTransfer(ctx context.Context, req *transferv1.CreateTransferRequest) (*transferv1.CreateTransferResponse, error) {
	fields := new(apierr.Fields)
	underway := req.GetUnderway()
	command := transfer.Command{
		Step: transfer.Create,
		Terms: transfer.Terms{
			Origin: transfer.WarehouseID(req.GetOriginWarehouseId()), Destination: transfer.WarehouseID(req.GetDestinationWarehouseId()),
			Mode: wire.Modes.Name(req.GetMode()), Tolerance: defaultTolerance,
		},
		Underway: wire.States.Name(underway.GetState()), Containers: containers(underway.GetContainers()), LooseCargo: underway.GetLooseCargo(),
		Documents: documents(underway.GetDocuments(), underway.GetDocuments()), ETA: fields.Time(underway.GetEta(), "underway.eta"),
	}
	if req.ToleranceBasisPoints != nil {
		command.Terms.Tolerance = int64(req.GetToleranceBasisPoints())
	}
	command.Counts, command.Cartons = packingList(fields, req.GetLines())
	err := fields.Err()
	if err != nil {
		return nil, err
	}
	crossBorder, bonded, err := s.customs(ctx, req)
	if err != nil {
		return nil, err
	}
	command.Terms.CrossBorder = crossBorder
	result, err := submit(ctx, req, fields, command, func(ctx context.Context, r transfer.Request) (*store.Result, error) {
		r.Bonded = bonded
		return s.Runner.Do(ctx, r)
	})
	if err != nil {
		return nil, err
	}
	return &transferv1.CreateTransferResponse{Transfer: wire.Transfer(result.Transfer), Replayed: result.Replayed}, nil
}

// customs finds out what makes a new transfer customs' business.
func (s *Server) customs(ctx context.Context, req *transferv1.CreateTransferRequest) (crossBorder bool, bonded transfer.Bonds, err error) {
	origin, originErr := s.warehouse(ctx, req.GetOriginWarehouseId())
	destination, destinationErr := s.warehouse(ctx, req.GetDestinationWarehouseId())
	bonded = transfer.Bonds{Origin: isBonded(origin), Destination: isBonded(destination)}
	err = cmp.Or(originErr, destinationErr)
	if err != nil || origin.GetCountry() != destination.GetCountry() {
		return true, bonded, err
	}
	// An existing transfer keeps to what it was made as, so that its request is still a repeat after a
	// warehouse's country has been corrected.
	existing, err := s.Store.Head(ctx, transfer.ID(req.GetTransferId()))
	if _, isNew := errors.AsType[*apierr.NotFoundError](err); isNew {
		return false, bonded, nil
	}
	return existing.CrossBorder, bonded, err
}

func (s *Server) warehouse(ctx context.Context, id string) (*inventoryv1.Warehouse, error) {
	found, err := s.Inventory.GetWarehouse(ctx, &inventoryv1.GetWarehouseRequest{WarehouseId: id})
	return found.GetWarehouse(), apierr.Relay("inventory", err)
}

func isBonded(w *inventoryv1.Warehouse) bool {
	return w.GetKind() == inventoryv1.WarehouseKind_WAREHOUSE_KIND_BONDED
}

func (s *Server) DispatchTransfer(ctx context.Context, req *transferv1.DispatchTransferRequest) (*transferv1.DispatchTransferResponse, error) {
	fields := new(apierr.Fields)
	command := transfer.Command{Step: transfer.Dispatch, Containers: containers(req.GetContainers()), LooseCargo: req.GetLooseCargo()}
	command.Counts, command.Cartons = packingList(fields, req.GetLines())
	t, replayed, err := s.do(ctx, req, fields, command)
	return &transferv1.DispatchTransferResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) DepartTransfer(ctx context.Context, req *transferv1.DepartTransferRequest) (*transferv1.DepartTransferResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{Step: transfer.Depart, Documents: documents(req, noDocuments), ETA: fields.Time(req.GetEta(), "eta")})
	return &transferv1.DepartTransferResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) UpdateEta(ctx context.Context, req *transferv1.UpdateEtaRequest) (*transferv1.UpdateEtaResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{Step: transfer.UpdateETA, ETA: fields.Time(req.GetEta(), "eta"), Reason: req.GetReason()})
	return &transferv1.UpdateEtaResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) ClearCustoms(ctx context.Context, req *transferv1.ClearCustomsRequest) (*transferv1.ClearCustomsResponse, error) {
	t, replayed, err := s.do(ctx, req, new(apierr.Fields), transfer.Command{Step: transfer.ClearCustoms, Documents: documents(noDocuments, req)})
	return &transferv1.ClearCustomsResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) IssueDeliveryOrder(ctx context.Context, req *transferv1.IssueDeliveryOrderRequest) (*transferv1.IssueDeliveryOrderResponse, error) {
	t, replayed, err := s.do(ctx, req, new(apierr.Fields), transfer.Command{Step: transfer.IssueDeliveryOrder})
	return &transferv1.IssueDeliveryOrderResponse{Transfer: t, Replayed: replayed}, err
}
