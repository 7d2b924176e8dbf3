package operator

import (
	"fmt"
	"io"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

// printUnlimited names the listings that a channel's platform sells whatever their figure, if it has any.
func printUnlimited(w io.Writer, channel string, unlimited *channelsyncv1.UnlimitedListings) error {
	if unlimited.GetCount() == 0 {
		return nil
	}
	fmt.Fprintf(w, "\nListings that %s sells whatever their figure: %d. `tallyport channel figures --exposed` prints them all.\n", channel, unlimited.GetCount())
	out := newColumns(w)
	for _, l := range unlimited.GetFirst() {
		out.row(l.GetListingSku(), l.GetCause())
	}
	return out.Flush()
}
