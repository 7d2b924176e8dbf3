package operator

import (
	"context"
	"fmt"
	"os"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// OneChannel is what the commands that change a connection share.
type OneChannel struct {
	Remote  `embed:""`
	Channel string `arg:"" help:"The channel's id."`
}

// with runs a command's work on a client.
func (o OneChannel) with(work func(*client.Client) error) error {
	c, err := o.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	return work(c)
}

// set changes the named fields of the connection, and no other.
func (o OneChannel) set(ctx context.Context, c *client.Client, to *channelsyncv1.Connection, fields ...string) error {
	to.ChannelId = o.Channel
	_, err := c.ChannelSync.SetConnection(ctx, &channelsyncv1.SetConnectionRequest{Connection: to, UpdateMask: &fieldmaskpb.FieldMask{Paths: fields}})
	return err
}

// change sets the named fields, and says what has come of it.
func (o OneChannel) change(ctx context.Context, outcome string, to *channelsyncv1.Connection, fields ...string) error {
	err := o.with(func(c *client.Client) error { return o.set(ctx, c, to, fields...) })
	if err != nil {
		return err
	}
	fmt.Println(o.Channel, outcome)
	return nil
}

// ChannelLive has a channel's figures written.
type ChannelLive struct {
	OneChannel `embed:""`
	Now        bool `help:"Go live although the dry run has not read everything yet."`
}

func (l *ChannelLive) Run(ctx context.Context) error {
	return l.with(func(c *client.Client) error {
		summary, err := previewSummary(ctx, c, l.Channel)
		if err != nil {
			return err
		}
		fromDryRun := summary.GetMode() == channelsyncv1.Mode_MODE_DRY_RUN
		if fromDryRun && !summary.GetComplete() && !l.Now {
			return fmt.Errorf("the dry run still waits for %s: use `tallyport channel preview --wait` first, or pass --now", summary.GetWaitingFor())
		}
		err = l.set(ctx, c, &channelsyncv1.Connection{Mode: channelsyncv1.Mode_MODE_LIVE}, "mode", "closed")
		if err != nil {
			return err
		}
		if fromDryRun {
			summary.Mode = channelsyncv1.Mode_MODE_LIVE
			return printSummary(os.Stdout, l.Channel, summary)
		}
		fmt.Println(l.Channel, "is live.")
		return nil
	})
}

// ChannelDryRun stops the writes to a platform.
type ChannelDryRun struct {
	OneChannel `embed:""`
}

func (d *ChannelDryRun) Run(ctx context.Context) error {
	const outcome = "is in a dry run. Its orders come in, and the platform sells from the figures that it has."
	// Going live ends a closure, so the preview must not show one.
	return d.change(ctx, outcome, &channelsyncv1.Connection{Mode: channelsyncv1.Mode_MODE_DRY_RUN}, "mode", "closed")
}

// ChannelPause stops every call to a platform.
type ChannelPause struct {
	OneChannel `embed:""`
}

func (p *ChannelPause) Run(ctx context.Context) error {
	const outcome = "is paused. No orders come in, and the platform sells from the figures that it has."
	return p.change(ctx, outcome, &channelsyncv1.Connection{Mode: channelsyncv1.Mode_MODE_PAUSED}, "mode")
}

// ChannelUnmanaged says what becomes of a figure that is no longer managed.
type ChannelUnmanaged struct {
	OneChannel `embed:""`
	Choice     string `arg:"" enum:"zero,keep" help:"zero or keep."`
}

func (u *ChannelUnmanaged) Run(ctx context.Context) error {
	keep := u.Choice == "keep"
	outcome := "sets a figure to 0 when Tallyport stops managing it."
	if keep {
		outcome = "leaves a figure on sale when Tallyport stops managing it."
	}
	return u.change(ctx, outcome, &channelsyncv1.Connection{KeepUnmanaged: keep}, "keep_unmanaged")
}
