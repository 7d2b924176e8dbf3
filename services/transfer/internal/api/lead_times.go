package api

import (
	"context"
	"strings"

	"github.com/tallyport/tallyport/pkg/access"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// namesSupply is the fields that say which lead time is meant.
type namesSupply interface {
	GetWarehouseId() string
	GetOriginWarehouseId() string
	GetSupplier() string
}

// parseSupply names fields from path down, as in "lead_time.".
func parseSupply(message namesSupply, path string) (store.Supply, error) {
	supply := store.Supply{
		Warehouse: transfer.WarehouseID(message.GetWarehouseId()),
		Origin:    transfer.WarehouseID(message.GetOriginWarehouseId()),
		Supplier:  strings.TrimSpace(message.GetSupplier()),
	}
	field := path + "origin_warehouse_id"
	switch {
	case supply.Origin == "" && supply.Supplier == "":
		return supply, apierr.Invalid(field, "or supplier is needed")
	case supply.Origin != "" && supply.Supplier != "":
		return supply, apierr.Invalid(field, "cannot be given with supplier: each source has its own lead time")
	case supply.Origin == supply.Warehouse:
		return supply, apierr.Invalid(field, "must differ from warehouse_id")
	default:
		return supply, nil
	}
}

func showLeadTime(l store.LeadTime) *transferv1.LeadTime {
	return &transferv1.LeadTime{
		WarehouseId: string(l.Warehouse), OriginWarehouseId: string(l.Origin), Supplier: l.Supplier,
		Days: l.Days, Note: l.Note, Etag: l.Revision.Etag(),
	}
}

func (s *Server) SetLeadTime(ctx context.Context, req *transferv1.SetLeadTimeRequest) (*transferv1.SetLeadTimeResponse, error) {
	edit, err := mask.Read("lead_time", req.GetLeadTime(), req.GetUpdateMask(), "warehouse_id", "origin_warehouse_id", "supplier")
	if err != nil {
		return nil, err
	}
	supply, err := parseSupply(req.GetLeadTime(), "lead_time.")
	if err != nil {
		return nil, err
	}
	err = s.checkWarehouses(ctx, string(supply.Warehouse), string(supply.Origin))
	if err != nil {
		return nil, err
	}
	leadTime, err := s.Store.EditLeadTime(ctx, supply, req.GetLeadTime().GetEtag(), func(l store.LeadTime) (store.LeadTime, error) {
		merged, err := edit.Apply(showLeadTime(l))
		l.Days, l.Note = merged.GetDays(), merged.GetNote()
		return l, err
	})
	if err != nil {
		return nil, err
	}
	return &transferv1.SetLeadTimeResponse{LeadTime: showLeadTime(leadTime)}, nil
}

func (s *Server) DeleteLeadTime(ctx context.Context, req *transferv1.DeleteLeadTimeRequest) (*transferv1.DeleteLeadTimeResponse, error) {
	supply, err := parseSupply(req, "")
	if err != nil {
		return nil, err
	}
	return new(transferv1.DeleteLeadTimeResponse), s.Store.DeleteLeadTime(ctx, supply)
}

func (s *Server) ListLeadTimes(ctx context.Context, req *transferv1.ListLeadTimesRequest) (*transferv1.ListLeadTimesResponse, error) {
	p, err := page.Parse[store.Supply](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.LeadTimes(ctx, p, access.ScopeFrom(ctx)[access.ByWarehouse])
	if err != nil {
		return nil, err
	}
	leadTimes, next, err := page.Cut(p, listed, func(l store.LeadTime) store.Supply { return l.Supply }, showLeadTime)
	return &transferv1.ListLeadTimesResponse{LeadTimes: leadTimes, NextPageToken: next}, err
}
