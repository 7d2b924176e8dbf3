package api

import (
	"context"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// takeStep runs a step, with what the rules need to know from other services.
func (s *Server) takeStep(ctx context.Context, r transfer.Request) (result *store.Result, err error) {
	switch step := r.Command.Step; {
	case step.FindsShortages() && s.Products != nil:
		r.ProductValues, err = s.productValues(ctx, r.Transfer)
	case step == transfer.ResolveException:
		r.Quarantined, err = s.quarantinedLots(ctx, r.Transfer, r.Command.Verdict.SKU)
	}
	if err != nil {
		return nil, err
	}
	result, err = s.Runner.Do(ctx, r)
	if err == nil && result.Refusal == nil {
		s.catchUp(ctx, result.Transfer.Head)
	}
	return result, err
}

// productValues asks SKU mapping for the value of the units under way that have none.
func (s *Server) productValues(ctx context.Context, id transfer.ID) (map[sku.Master]money.Money, error) {
	t, err := s.Store.Transfer(ctx, id)
	if err != nil {
		return nil, err
	}
	unvalued := t.Unvalued()
	if len(unvalued) == 0 {
		return nil, nil
	}
	found, err := s.Products.IdentifyProducts(ctx, &skumappingv1.IdentifyProductsRequest{WarehouseId: string(t.Destination), Codes: postgres.Texts(unvalued)})
	if err != nil {
		return nil, apierr.Relay("SKU mapping", err)
	}
	values := map[sku.Master]money.Money{}
	for i, match := range found.GetMatches() {
		if match.GetDeclaredValue() != nil {
			values[unvalued[i]] = money.Of(match.GetDeclaredValue())
		}
	}
	return values, nil
}
