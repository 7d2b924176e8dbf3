package operator

import (
	"context"
	"errors"
	"fmt"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// ChannelClose takes a live channel's listings off sale.
type ChannelClose struct {
	OneChannel `embed:""`
}

func (cl *ChannelClose) Run(ctx context.Context) error {
	return cl.with(func(c *client.Client) error {
		summary, err := previewSummary(ctx, c, cl.Channel)
		if err != nil {
			return err
		}
		if summary.GetMode() != channelsyncv1.Mode_MODE_LIVE {
			return fmt.Errorf("%s is not live, so nothing can be written to it", cl.Channel)
		}
		return cl.close(ctx, c)
	})
}

// close returns once the platform has taken a zero for every listing that is managed.
func (o OneChannel) close(ctx context.Context, c *client.Client) error {
	err := o.set(ctx, c, &channelsyncv1.Connection{Closed: true}, "closed")
	if err != nil {
		return err
	}
	_, err = awaitPreview(ctx, c, o.Channel)
	if err != nil {
		return err
	}
	var last *channelsyncv1.ChannelStatus
	err = awaitChannel(ctx, c, o.Channel, func(status *channelsyncv1.ChannelStatus) (string, error) {
		last = status
		summary, err := previewSummary(ctx, c, o.Channel)
		// A floor keeps a listing unchanged, and a refusal makes it not writable.
		if left := summary.GetZeroed() + summary.GetLowered() + summary.GetUnread(); left > 0 || status.GetBacklog() > status.GetFailingListings() {
			return fmt.Sprintf("the zeros of %d of its listings", max(left, status.GetBacklog())), err
		}
		return "", err
	})
	switch {
	case err != nil:
		return err
	case last.GetBacklog() > 0:
		return fmt.Errorf("%d of the listings of %s could not be set to 0, and are tried again: see `tallyport channel figures --failing`", last.GetBacklog(), o.Channel)
	case last.GetUnlimitedListings() != nil:
		return fmt.Errorf("%s sells %d of its listings whatever their figure: see `tallyport channel figures --exposed`", o.Channel, last.GetUnlimitedListings().GetCount())
	case last.GetExposedListings() > 0:
		return fmt.Errorf("a promotion keeps %d of the listings of %s on sale until it ends: see `tallyport channel figures --exposed`", last.GetExposedListings(), o.Channel)
	}
	fmt.Println(o.Channel, "is closed: every listing that Tallyport manages shows 0.")
	if last.GetUnmanagedListings() > 0 {
		fmt.Printf("%d that it does not manage may still be on sale.\n", last.GetUnmanagedListings())
	}
	return nil
}

// ChannelDisconnect deletes a connection, and leaves nothing on sale that it had put there.
type ChannelDisconnect struct {
	OneChannel  `embed:""`
	KeepFigures bool `help:"Leave the platform's figures as they are, as when another system takes over."`
}

func (d *ChannelDisconnect) Run(ctx context.Context) error {
	return d.with(func(c *client.Client) error {
		if !d.KeepFigures {
			err := d.windDown(ctx, c)
			if err != nil {
				return fmt.Errorf("%s is still connected (--keep-figures disconnects it as it is): %s", d.Channel, Explain(err))
			}
		}
		_, err := c.ChannelSync.DeleteConnection(ctx, &channelsyncv1.DeleteConnectionRequest{ChannelId: d.Channel})
		if err != nil {
			return err
		}
		fmt.Println(d.Channel, "is disconnected.")
		return nil
	})
}

// windDown closes the channel, and waits for the orders that it took until then.
func (d *ChannelDisconnect) windDown(ctx context.Context, c *client.Client) error {
	got, err := c.ChannelSync.GetConnection(ctx, &channelsyncv1.GetConnectionRequest{ChannelId: d.Channel})
	switch mode := got.GetConnection().GetMode(); {
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND:
		return nil
	case err != nil:
		return err
	case mode == channelsyncv1.Mode_MODE_PAUSED:
		return errors.New("it is paused, so its figures cannot be set to 0")
	case mode == channelsyncv1.Mode_MODE_DRY_RUN:
		fmt.Println("A dry run writes nothing, so the platform keeps its figures.")
		return nil
	}
	err = d.close(ctx, c)
	if err != nil {
		return err
	}
	closed := time.Now()
	return awaitChannel(ctx, c, d.Channel, func(status *channelsyncv1.ChannelStatus) (string, error) {
		if lag := status.GetOrderLag(); lag != nil && lag.AsDuration() > time.Since(closed) {
			return "its last orders", nil
		}
		return "", nil
	})
}
