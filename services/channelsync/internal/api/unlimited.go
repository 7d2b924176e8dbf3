package api

import (
	"context"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// maxNamedUnlimited is how many of them a status or a preview names.
const maxNamedUnlimited = 10

// unlimited is nil if the channel has no such listing.
func (s *Server) unlimited(ctx context.Context, channel listing.ChannelID) (*channelsyncv1.UnlimitedListings, error) {
	first, total, err := s.Store.Unlimited(ctx, channel, maxNamedUnlimited)
	if err != nil || total == 0 {
		return nil, err
	}
	message := &channelsyncv1.UnlimitedListings{Count: total}
	for _, l := range first {
		message.First = append(message.First, &channelsyncv1.UnlimitedListings_Listing{ListingSku: string(l.SKU), Cause: l.Why.Cause()})
	}
	return message, nil
}
