package connection

import "github.com/tallyport/tallyport/services/channelsync/internal/listing"

// Scope is where the connection's listings have quantities, and what becomes of those that it stops managing.
func (s Settings) Scope() listing.Scope {
	scope := listing.Scope{Live: s.Mode == Live, Readable: true, KeepUnmanaged: s.KeepUnmanaged}
	for _, place := range s.Places() {
		scope.Locations = append(scope.Locations, place.ID)
	}
	switch s.Platform.(type) {
	case Shopify:
		scope.Addressing = listing.ByInventoryItem
	case Shopee, TikTokShop:
		scope.Addressing = listing.ByModel
	case OwnShop:
		scope.Readable = false
	}
	return scope
}
