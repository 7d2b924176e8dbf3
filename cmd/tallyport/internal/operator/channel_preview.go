package operator

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
)

const (
	// previewRows is how many listings of each kind fit a report that is read on a screen.
	previewRows = 10
	// channelPause is the time between two looks at a channel that a command waits for.
	channelPause = 500 * time.Millisecond
)

var changes = enum.Map[string, channelsyncv1.Change]()

// ChannelPreview prints what going live will change.
type ChannelPreview struct {
	Remote  `embed:""`
	Channel string `arg:"" help:"The channel's id."`
	Only    string `enum:",zeroed,lowered,raised,unmapped,not-writable,overwritten,unread,unchanged" default:"" placeholder:"CHANGE" help:"Print every listing of one kind: zeroed, lowered, raised, unmapped, not-writable, overwritten, unread or unchanged."`
	All     bool   `help:"Print every listing of each kind, and not only the first ten."`
	Wait    bool   `help:"Wait until the dry run has read everything."`
}

// previewKind is one line of the summary.
type previewKind struct {
	change  channelsyncv1.Change
	count   int64
	meaning string
	// inReport means that it is counted even at 0, and that its listings are printed unasked.
	inReport bool
}

// previewKinds puts first what takes the most off sale.
func previewKinds(s *channelsyncv1.PreviewSummary) []previewKind {
	return []previewKind{
		{channelsyncv1.Change_CHANGE_ZEROED, s.GetZeroed(), "go off sale", true},
		{channelsyncv1.Change_CHANGE_LOWERED, s.GetLowered(), "will show fewer", true},
		{channelsyncv1.Change_CHANGE_RAISED, s.GetRaised(), "will show more", true},
		{channelsyncv1.Change_CHANGE_UNMAPPED, s.GetUnmapped(), "keep their figure, whatever the stock: map them", true},
		{channelsyncv1.Change_CHANGE_NOT_WRITABLE, s.GetNotWritable(), "cannot be set", true},
		{channelsyncv1.Change_CHANGE_OVERWRITTEN, s.GetOverwritten(), "are sent their figure; the shop cannot be asked what it shows", false},
		{channelsyncv1.Change_CHANGE_UNREAD, s.GetUnread(), "have not been read yet", false},
		{channelsyncv1.Change_CHANGE_UNCHANGED, s.GetUnchanged(), "are right already", false},
	}
}

// flag is the kind as --only names it.
func (k previewKind) flag() string { return strings.ReplaceAll(changes.Name(k.change), "_", "-") }

func (p *ChannelPreview) Run(ctx context.Context) error {
	c, err := p.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	summary, err := previewSummary(ctx, c, p.Channel)
	if err == nil && p.Wait {
		summary, err = awaitPreview(ctx, c, p.Channel)
	}
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	err = printSummary(out, p.Channel, summary)
	for _, kind := range previewKinds(summary) {
		wanted := kind.flag() == p.Only || (p.Only == "" && kind.inReport)
		if wanted && kind.count > 0 && err == nil {
			err = p.printKind(ctx, c, out, kind)
		}
	}
	if err == nil && p.Only == "" {
		err = printUnlimited(out, p.Channel, summary.GetUnlimitedListings())
	}
	return errors.Join(err, out.Flush())
}

func previewSummary(ctx context.Context, c *client.Client, channel string) (*channelsyncv1.PreviewSummary, error) {
	got, err := c.ChannelSync.PreviewChannel(ctx, &channelsyncv1.PreviewChannelRequest{ChannelId: channel, PageSize: 1})
	return got.GetSummary(), err
}

// awaitPreview returns once the preview is complete.
func awaitPreview(ctx context.Context, c *client.Client, channel string) (summary *channelsyncv1.PreviewSummary, err error) {
	err = awaitChannel(ctx, c, channel, func(*channelsyncv1.ChannelStatus) (string, error) {
		summary, err = previewSummary(ctx, c, channel)
		return summary.GetWaitingFor(), err
	})
	return summary, err
}

// awaitChannel asks until nothing is lacking, and says now and then what is. It does not wait for
// a channel that can make no calls.
func awaitChannel(ctx context.Context, c *client.Client, channel string, lacking func(*channelsyncv1.ChannelStatus) (string, error)) error {
	const reminderInterval = 5 * time.Second
	reminded := time.Now()
	for {
		got, err := c.ChannelSync.GetChannelStatus(ctx, &channelsyncv1.GetChannelStatusRequest{ChannelId: channel})
		if err != nil {
			return err
		}
		status := got.GetStatus()
		what, err := lacking(status)
		switch {
		case err != nil || what == "":
			return err
		case status.GetMode() == channelsyncv1.Mode_MODE_PAUSED:
			return fmt.Errorf("%s is paused, and makes no calls", channel)
		case status.GetTokenHealth() == channelsyncv1.TokenHealth_TOKEN_HEALTH_REFUSED:
			return fmt.Errorf("the platform refuses the credentials of %s: %s", channel, status.GetLastError())
		case time.Since(reminded) >= reminderInterval:
			if status.GetLastErrorTime().AsTime().After(reminded) {
				what += " (" + status.GetLastError() + ")"
			}
			fmt.Fprintln(os.Stderr, "Waiting for", what)
			reminded = time.Now()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(channelPause):
		}
	}
}

func printSummary(w io.Writer, channel string, s *channelsyncv1.PreviewSummary) error {
	state := "Every listing has been read."
	if !s.GetComplete() {
		state = "NOT COMPLETE: it waits for " + s.GetWaitingFor() + "."
	}
	fmt.Fprintf(w, "%s (%s). %s\n\n", channel, spaced(modes.Name(s.GetMode())), state)
	out := newColumns(w)
	for _, kind := range previewKinds(s) {
		if kind.inReport || kind.count > 0 {
			out.row(spaced(changes.Name(kind.change)), kind.count, kind.meaning)
		}
	}
	return out.Flush()
}

func (p *ChannelPreview) printKind(ctx context.Context, c *client.Client, w io.Writer, kind previewKind) error {
	whole := p.All || p.Only != ""
	request := &channelsyncv1.PreviewChannelRequest{ChannelId: p.Channel, Change: kind.change, PageSize: previewRows}
	if whole {
		request.PageSize = PageSize
	}
	fmt.Fprintf(w, "\n%s\n", strings.ToUpper(spaced(changes.Name(kind.change))))
	out := newFigureTable(w)
	for {
		page, err := c.ChannelSync.PreviewChannel(ctx, request)
		if err != nil {
			return err
		}
		for _, l := range page.GetListings() {
			out.listing(l)
		}
		request.PageToken = page.GetNextPageToken()
		switch {
		case request.GetPageToken() == "":
			return out.Flush()
		case !whole:
			err = out.Flush()
			fmt.Fprintf(w, "and %d more: --only %s prints them all\n", max(1, kind.count-int64(len(page.GetListings()))), kind.flag())
			return err
		}
	}
}
