package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

func unmappedListings(v *visit) {
	v.narrow("channel", access.ByChannel)
	v.show("listings", struct {
		Queue     *panel[*mapping.ListUnmappedListingsResponse]
		MayAccept bool
	}{
		list(v, "page", v.SKUMapping.ListUnmappedListings, &mapping.ListUnmappedListingsRequest{ChannelId: v.Get("channel")}),
		v.may(mapping.SkuMappingService_AcceptSuggestion_FullMethodName),
	})
}

// acceptSuggestion needs no request id: the same mapping twice is one.
func acceptSuggestion(v *visit) {
	submit(v, "accept", v.SKUMapping.AcceptSuggestion, &mapping.AcceptSuggestionRequest{
		ChannelId: v.Get("channel"), ListingSku: v.Get("listing"), Sku: v.Get("sku"), Quantity: v.number("quantity"),
	})
}
