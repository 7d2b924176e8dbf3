package operator

import (
	"bytes"
	"fmt"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

// fetchedCell is how long ago a channel's listings were fetched from its platform.
func fetchedCell(status *channelsyncv1.ChannelStatus) string {
	if status.GetListingsFetchTime() == nil {
		return "-"
	}
	return fmt.Sprint(ageOf(status.GetListingsFetchTime()))
}

// printFetch says what stands in the way of a channel's listings, if anything does.
func printFetch(notes *bytes.Buffer, status *channelsyncv1.ChannelStatus) {
	id := status.GetChannelId()
	if status.GetListingsFetchError() != "" {
		fmt.Fprintf(notes, "%s: listings are not fetched in full: %s\n", id, status.GetListingsFetchError())
	}
	if status.GetGoneListings() > 0 {
		fmt.Fprintf(notes, "%s: listings that have gone from the platform: %d (see channel figures --gone)\n", id, status.GetGoneListings())
	}
}
