package wire

import (
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// IsUsable reports whether the API could name an order by the id that its platform gave it.
func IsUsable(id order.ID) bool {
	return id != "" && apierr.Validate(&channelsyncv1.ListOrdersRequest{ChannelId: "any", OrderId: string(id)}) == nil
}
