package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

func unmappedListings(v *visit) {
	v.narrow("channel", access.ByChannel)
	v.show("listings", struct {
		Queue     *panel[*skumappingv1.ListUnmappedListingsResponse]
		Unknown   *panel[unknownSKUs]
		MayAccept bool
	}{
		list(v, "page", v.SKUMapping.ListUnmappedListings, &skumappingv1.ListUnmappedListingsRequest{ChannelId: v.Get("channel")}),
		v.unknownSKUs(v.Get("channel")),
		v.may(skumappingv1.SkuMappingService_AcceptSuggestion_FullMethodName),
	})
}

// acceptSuggestion needs no request id: the same mapping twice is one.
func acceptSuggestion(v *visit) {
	submit(v, "accept", v.SKUMapping.AcceptSuggestion, &skumappingv1.AcceptSuggestionRequest{
		ChannelId: v.Get("channel"), ListingSku: v.Get("listing"), Sku: v.Get("sku"), Quantity: v.number("quantity"),
	})
}
