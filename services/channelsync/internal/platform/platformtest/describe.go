package platformtest

import (
	"fmt"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// LastHour is a window that has every order just made.
func LastHour() platform.Window {
	return platform.Window{From: time.Now().Add(-time.Hour), Until: time.Now().Add(time.Minute)}
}

// Describe has "SKU shipped/quantity@location" for each part of some orders, as they would be kept. A line
// that may be a service has "?" after its SKU, one of the platform's "!", and an order that waits ends in "waits".
func Describe(snapshots ...order.Snapshot) string {
	var orders []string
	for _, s := range snapshots {
		if s.Fault() != nil {
			s = s.Salvage(s.Fault().Error(), order.CutOver{})
		}
		kept := order.Snapshot{}.Take(s, order.CutOver{})
		var words []string
		for _, line := range kept.Lines {
			mark := map[bool]string{true: "?"}[line.MayBeService] + map[bool]string{true: "!"}[line.PlatformFulfilled]
			for _, part := range kept.Parts(line) {
				words = append(words, fmt.Sprintf("%s%s %d/%d@%s", line.Listing, mark, part.Shipped, part.Quantity, part.Location))
			}
		}
		if kept.Doubt != "" {
			words = append(words, "waits")
		}
		orders = append(orders, strings.Join(words, ", "))
	}
	return strings.Join(orders, "; ")
}
