package api

import (
	"context"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) AssembleKit(ctx context.Context, req *inventoryv1.AssembleKitRequest) (*inventoryv1.AssembleKitResponse, error) {
	fields := new(apierr.Fields)
	command := stock.Assemble{
		Row:           rowKey(fields, req),
		Quantity:      req.GetQuantity(),
		Reason:        req.GetReason(),
		Lot:           fields.Lot(req.GetLot(), "lot"),
		ComponentLots: componentLots(fields, req),
		Found:         componentsFound(fields, req),
		OccurredAt:    fields.Time(req.GetOccurredAt(), "occurred_at"),
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	if command.Found == nil {
		command.Recipe, command.NoRecipe = s.recipeFor(ctx, command)
	}
	weight := 1 + len(command.Recipe.Loose) + len(command.Found)
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), weight, command)
	if err != nil {
		return nil, err
	}
	response := &inventoryv1.AssembleKitResponse{Stock: wire.Stock(outcome.Row), Lots: wire.Lots(outcome.Lots), Replayed: outcome.Replayed}
	for _, row := range outcome.Components {
		response.Components = append(response.Components, wire.Stock(row))
	}
	return response, nil
}

// recipeFor gives no recipe to unpack by if kits may have been packed by another.
func (s *Server) recipeFor(ctx context.Context, command stock.Assemble) (stock.KitRecipe, error) {
	recipe, changed, err := s.Recipes.Kit(ctx, command.Row.SKU)
	if err != nil || command.Quantity > 0 || changed.IsZero() {
		return recipe, err
	}
	older, err := s.Store.HadUnitsAt(ctx, command.Row.SKU, changed)
	if err != nil || !older {
		return recipe, err
	}
	return recipe, apierr.Invalid("components", "must say what one %s holds: the product's components changed at %s, and kits were stocked before that",
		command.Row.SKU, changed.UTC().Format(time.RFC3339))
}

func componentLots(fields *apierr.Fields, req *inventoryv1.AssembleKitRequest) map[sku.Master]lot.ID {
	if len(req.GetComponentLots()) == 0 {
		return nil
	}
	if req.GetQuantity() < 0 {
		fields.Fail("component_lots", "must be empty to unpack")
	}
	lots := map[sku.Master]lot.ID{}
	for i, named := range req.GetComponentLots() {
		master := fields.Master(named.GetSku(), "component_lots[%d].sku", i)
		id := fields.Lot(named.GetLot(), "component_lots[%d].lot", i)
		if id == "" || lots[master] != "" {
			fields.Fail("component_lots", "must give each of its SKUs one lot")
		}
		lots[master] = id
	}
	return lots
}

func componentsFound(fields *apierr.Fields, req *inventoryv1.AssembleKitRequest) []sku.Item {
	if len(req.GetComponents()) == 0 {
		return nil
	}
	if req.GetQuantity() > 0 {
		fields.Fail("components", "must be empty to pack, which goes by the product's components")
	}
	found := sku.Totals{}
	for i, component := range req.GetComponents() {
		master := fields.Master(component.GetSku(), "components[%d].sku", i)
		if found[master] > 0 || master == rowKey(fields, req).SKU {
			fields.Fail("components", "must name each SKU once, and not the kit itself")
		}
		found[master] = component.GetQuantity()
	}
	return found.Items()
}
