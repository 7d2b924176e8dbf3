package api

import (
	"context"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// maxAvailabilityRows bounds one call: the master SKUs it reaches times the channel's warehouses.
const maxAvailabilityRows = 100_000

func (s *Server) GetAvailability(ctx context.Context, req *inventoryv1.GetAvailabilityRequest) (*inventoryv1.GetAvailabilityResponse, error) {
	lines, err := askedFor(req)
	if err != nil {
		return nil, err
	}
	channel, err := s.Store.Channel(ctx, stock.ChannelID(req.GetChannelId()), req.GetConsistent())
	if err != nil {
		return nil, err
	}
	only, scope := req.GetWarehouseIds(), access.ScopeFrom(ctx)
	channel.Warehouses = slices.DeleteFunc(slices.Clone(channel.Serving(req.GetShipToCountry())), func(id stock.WarehouseID) bool {
		wanted := len(only) == 0 || slices.Contains(only, string(id))
		return !wanted || !scope.Allows(access.ByWarehouse, string(id))
	})
	if err := s.Recipes.Peek(ctx, channel.ID, lines, req.GetMinMappingSequence()); err != nil {
		return nil, err
	}
	rows := map[stock.RowKey]bool{}
	for _, line := range lines {
		for _, part := range line.Reach() {
			for _, warehouse := range channel.Warehouses {
				rows[stock.RowKey{Warehouse: warehouse, SKU: part.SKU}] = true
			}
		}
		if len(rows) > maxAvailabilityRows {
			return nil, apierr.Invalid("listing_skus", "reach more than %d stock rows: ask for fewer at a time", maxAvailabilityRows)
		}
	}
	levels, err := s.levels(ctx, req, slices.Collect(maps.Keys(rows)))
	if err != nil {
		return nil, err
	}
	offer := levels.Offer
	if req.GetEveryCountry() {
		offer = levels.OfferEverywhere
	}
	response := new(inventoryv1.GetAvailabilityResponse)
	for _, line := range lines {
		response.Availabilities = append(response.Availabilities, availability(line, channel, offer))
	}
	return response, nil
}

func (s *Server) levels(ctx context.Context, req *inventoryv1.GetAvailabilityRequest, rows []stock.RowKey) (stock.Levels, error) {
	if !req.GetPreOrder() {
		return s.Pipeline.Levels(ctx, rows, req.GetConsistent())
	}
	book, err := s.Store.Look(ctx, rows) // Redis knows nothing of incoming
	if err != nil {
		return nil, err
	}
	return book.PreOrderLevels(), nil
}

func askedFor(req *inventoryv1.GetAvailabilityRequest) (lines stock.Lines, err error) {
	var fields apierr.Fields
	for i, listing := range req.GetListingSkus() {
		lines = append(lines, stock.Line{Item: stock.Item{Listing: fields.Listing(listing, "listing_skus[%d]", i)}})
	}
	for i, master := range req.GetSkus() {
		lines = append(lines, stock.Line{Item: stock.Item{SKU: fields.Master(master, "skus[%d]", i)}})
	}
	fields.OptionalCountry(req.GetShipToCountry(), "ship_to_country")
	if req.GetEveryCountry() && req.GetShipToCountry() != "" {
		fields.Fail("every_country", "cannot be given with ship_to_country")
	}
	if len(lines) == 0 {
		fields.Fail("listing_skus", "must not be empty, unless skus is given")
	}
	return lines, fields.Err()
}

func availability(line stock.Line, channel stock.Channel, offerOf func(stock.Channel, stock.Line) stock.Offer) *inventoryv1.Availability {
	answer := &inventoryv1.Availability{Item: &inventoryv1.Availability_Sku{Sku: string(line.SKU)}, Unmapped: len(line.Parts()) == 0}
	if line.Listing != "" {
		answer.Item = &inventoryv1.Availability_ListingSku{ListingSku: string(line.Listing)}
	}
	if answer.GetUnmapped() {
		return answer
	}
	offer := offerOf(channel, line)
	answer.Available = offer.Available
	for i, warehouse := range channel.Warehouses {
		answer.Warehouses = append(answer.Warehouses, &inventoryv1.Availability_InWarehouse{WarehouseId: string(warehouse), Available: offer.ByWarehouse[i]})
	}
	return answer
}
