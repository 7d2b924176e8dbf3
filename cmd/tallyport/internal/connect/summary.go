package connect

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

// summarise says what was decided, so that a wrong choice is seen before the channel goes live.
func (r run) summarise(ctx context.Context, connected *channelsyncv1.ConnectChannelResponse, shop *channelsyncv1.AuthorisedShop) error {
	connection := connected.GetConnection()
	r.say("%s is connected to %s %q.", r.Channel, shop.GetId(), shop.GetName())
	if len(shop.GetCountries()) > 0 {
		r.say("It sells in %s.", strings.Join(shop.GetCountries(), ", "))
	}
	for _, location := range shop.GetLocations() {
		i := slices.IndexFunc(connection.GetLocations(), func(l *channelsyncv1.Location) bool { return path.Base(l.GetId()) == location.GetId() })
		if i >= 0 {
			r.say("The location %q shows the stock of %s.", location.GetName(), strings.Join(connection.GetLocations()[i].GetWarehouseIds(), ", "))
		} else if len(connection.GetLocations()) > 0 {
			r.say("The location %q has no warehouse behind it.", location.GetName())
		}
	}
	cutOver := connection.GetCutOverTime().AsTime().Local().Format(time.RFC3339)
	if connection.GetCutOverFromCounts() {
		cutOver += ", going by when the stock was counted"
	}
	r.say("Shipments are deducted from %s.", cutOver)

	got, err := r.ChannelSync.GetChannelStatus(ctx, &channelsyncv1.GetChannelStatusRequest{ChannelId: r.Channel})
	if err != nil {
		return err
	}
	for _, expiry := range got.GetStatus().GetExpiries() {
		if expiry.GetSoon() || expiry.GetKind() != channelsyncv1.ExpiryKind_EXPIRY_KIND_REFRESH_TOKEN {
			r.say("%s", operator.DescribeExpiry(r.Channel, expiry))
		}
	}
	for _, scope := range got.GetStatus().GetMissingScopes() {
		r.say("%s", operator.DescribeMissing(r.Channel, scope))
	}
	switch connection.GetMode() {
	case channelsyncv1.Mode_MODE_LIVE:
		r.say("It is live, as before.")
	case channelsyncv1.Mode_MODE_PAUSED:
		r.say("It is paused, as before.")
	default:
		r.say("It is in a dry run: its orders come in, and nothing is written to the platform. Next: tallyport channel preview %s --wait", r.Channel)
	}
	return nil
}
