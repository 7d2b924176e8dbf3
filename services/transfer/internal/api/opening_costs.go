package api

import (
	"context"
	"fmt"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

func (s *Server) RecordOpeningCosts(ctx context.Context, req *transferv1.RecordOpeningCostsRequest) (*transferv1.RecordOpeningCostsResponse, error) {
	wanted, err := parseOpenings(req.GetCosts(), s.Store.Currency())
	if err != nil {
		return nil, err
	}
	err = s.checkWarehouses(ctx, postgres.Convert(req.GetCosts(), (*transferv1.OpeningCost).GetWarehouseId)...)
	if err != nil {
		return nil, err
	}
	var decided cost.Openings
	if req.GetValidateOnly() {
		decided, err = s.Store.PreviewOpeningCosts(ctx, wanted, req.GetReplace())
	} else {
		decided, err = s.Store.RecordOpeningCosts(ctx, caller.From(ctx), wanted, req.GetReplace())
	}
	if err != nil {
		return nil, err
	}
	return &transferv1.RecordOpeningCostsResponse{SetCount: int32(len(decided.Set)), Kept: postgres.Convert(decided.Kept, wire.OpeningCost)}, nil
}

func parseOpenings(messages []*transferv1.OpeningCost, reporting string) ([]cost.Opening, error) {
	fields := new(apierr.Fields)
	parsed := make([]cost.Opening, len(messages))
	for i, message := range messages {
		path := fmt.Sprintf("costs[%d].", i)
		row := cost.Row{Warehouse: cost.WarehouseID(message.GetWarehouseId()), SKU: fields.Master(message.GetSku(), path+"sku")}
		price := parsePrice(fields, message.GetPrice(), path+"price.")
		price.Rate = parseRate(fields, message.GetPrice().GetExchangeRate(), path+"price.exchange_rate")
		price, err := cost.Convertible(price, reporting)
		if err != nil {
			fields.Fail(path+"price.exchange_rate", "%v", err)
		}
		parsed[i] = cost.Opening{Row: row, Price: price, CountedAt: fields.Time(message.GetCountedAt(), path+"counted_at")}
	}
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	return cost.OneForEachRow(parsed)
}

// checkWarehouses refuses one that inventory does not have.
func (s *Server) checkWarehouses(ctx context.Context, ids ...string) error {
	checked := map[string]bool{}
	for _, id := range ids {
		if id == "" || checked[id] {
			continue
		}
		_, err := s.warehouse(ctx, id)
		if err != nil {
			return err
		}
		checked[id] = true
	}
	return nil
}
