package worker

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

// importing tells SKU mapping the verdicts of some reviews.
type importing struct {
	*channel
	// requests has one for each set of fields, so that each listing keeps those that its verdict leaves.
	requests []*skumappingv1.ImportListingsRequest
	// heirs has the listing that each stood under, and unfollowed the listings that have no row here.
	heirs      map[sku.Listing]sku.Listing
	unfollowed map[string]bool
	// remark is why some listing is not as the platform has it.
	remark error
}

func newImporting(c *channel) *importing {
	return &importing{channel: c, heirs: map[sku.Listing]sku.Listing{}, unfollowed: map[string]bool{}}
}

func (m *importing) add(name sku.Listing, verdict catalogue.Verdict, isNew bool) {
	if !verdict.Import {
		return
	}
	for _, heir := range verdict.Heirs {
		m.heirs[heir] = name
	}
	m.unfollowed[string(name)] = isNew
	message, paths := wire.FetchedListing(m.Channel, name, verdict)
	request := m.requestFor(paths)
	request.Listings = append(request.Listings, message)
	request.Replaceable = append(request.Replaceable, &skumappingv1.Description{Title: verdict.Details.FormerTitle, Gtin: verdict.Details.FormerBarcode})
}

// requestFor returns the request that sets these fields, and adds it if there is none.
func (m *importing) requestFor(paths []string) *skumappingv1.ImportListingsRequest {
	for _, request := range m.requests {
		if slices.Equal(request.GetUpdateMask().GetPaths(), paths) {
			return request
		}
	}
	request := &skumappingv1.ImportListingsRequest{UpdateMask: &fieldmaskpb.FieldMask{Paths: paths}}
	m.requests = append(m.requests, request)
	return request
}

func (m *importing) send(ctx context.Context) error {
	for heir, former := range m.heirs {
		err := m.bequeath(ctx, former, heir)
		if err != nil {
			return err
		}
	}
	for _, request := range m.requests {
		err := m.call(ctx, request)
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *importing) call(ctx context.Context, request *skumappingv1.ImportListingsRequest) error {
	response, err := m.Others.SKUMapping.ImportListings(ctx, request)
	if err != nil {
		return err
	}
	needsScan := false
	for i, result := range response.GetResults() {
		name, imported := request.GetListings()[i].GetListingSku(), result.GetResponse()
		switch err := client.ResultError(result.GetError()); {
		case client.Undecided(err):
			return err
		case err != nil:
			m.remark = fmt.Errorf("SKU mapping refused the listing %q: %s", name, result.GetError().GetMessage())
		case m.unfollowed[name] && !imported.GetCreated() && len(imported.GetChangedFields()) == 0:
			needsScan = true // an order made it known there, which is no event
		}
	}
	if needsScan {
		return m.Store.Rescan(ctx, m.Channel)
	}
	return nil
}

// bequeath gives a variation with no SKU the meaning of the listing that the seller had given its ids.
func (m *importing) bequeath(ctx context.Context, former, heir sku.Listing) error {
	own, err := m.mapped(ctx, heir)
	if own != nil || err != nil {
		return err
	}
	meant, err := m.mapped(ctx, former)
	if err != nil {
		return err
	}
	var component *skumappingv1.Component
	switch item := meant.GetByRule(); {
	case len(meant.GetComponents()) > 0:
		component = &skumappingv1.Component{Quantity: 1, Part: &skumappingv1.Component_Listing{Listing: &skumappingv1.ListingKey{ListingSku: string(former)}}}
	case item != nil:
		component = &skumappingv1.Component{Quantity: item.GetQuantity(), Part: &skumappingv1.Component_Sku{Sku: item.GetSku()}}
	default:
		return nil
	}
	message := &skumappingv1.Listing{ChannelId: string(m.Channel), ListingSku: string(heir), Components: []*skumappingv1.Component{component}}
	return m.call(ctx, &skumappingv1.ImportListingsRequest{Listings: []*skumappingv1.Listing{message}})
}

// mapped is nil for a listing that nothing maps.
func (m *importing) mapped(ctx context.Context, name sku.Listing) (*skumappingv1.Listing, error) {
	got, err := m.Others.SKUMapping.GetListing(ctx, &skumappingv1.GetListingRequest{ChannelId: string(m.Channel), ListingSku: string(name)})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return nil, nil
	}
	return got.GetListing(), err
}
