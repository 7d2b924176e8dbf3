package operator

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
)

var (
	modes   = enum.Map[string, channelsyncv1.Mode]()
	healths = enum.Map[string, channelsyncv1.TokenHealth]()
)

// ChannelStatus prints one line for each connection.
type ChannelStatus struct {
	Remote   `embed:""`
	Channels []string `arg:"" optional:"" name:"channel" help:"Only these channels."`
}

func (s *ChannelStatus) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	if len(s.Channels) == 0 {
		for connection, err := range client.All(func(token string) (*channelsyncv1.ListConnectionsResponse, error) {
			return c.ChannelSync.ListConnections(ctx, &channelsyncv1.ListConnectionsRequest{PageToken: token})
		}, (*channelsyncv1.ListConnectionsResponse).GetConnections) {
			if err != nil {
				return err
			}
			s.Channels = append(s.Channels, connection.GetChannelId())
		}
	}
	out := newColumns(os.Stdout)
	out.row("CHANNEL", "MODE", "LISTINGS", "BACKLOG", "OLDEST", "FAILING", "DRIFTED", "ORDER LAG", "WAITING", "TOKEN", "UNMANAGED", "EXPOSED", "FETCHED", "LAST ERROR")
	var notes bytes.Buffer
	for _, id := range s.Channels {
		got, err := c.ChannelSync.GetChannelStatus(ctx, &channelsyncv1.GetChannelStatusRequest{ChannelId: id})
		if err != nil {
			return err
		}
		status, lastError := got.GetStatus(), "-"
		if status.GetLastError() != "" {
			lastError = fmt.Sprintf("%s ago, %s", time.Since(status.GetLastErrorTime().AsTime()).Round(time.Second), status.GetLastError())
		}
		out.row(id, modeCell(status), status.GetListings(), status.GetBacklog(), seconds(status.GetOldestUnsentAge()), status.GetFailingListings(),
			status.GetDriftedListings(), seconds(status.GetOrderLag()), status.GetWaitingOrders(), spaced(healths.Name(status.GetTokenHealth())),
			status.GetUnmanagedListings(), status.GetExposedListings(), fetchedCell(status), lastError)
		printFetch(&notes, status)
		printFBA(&notes, status)
		printAccess(&notes, status)
		err = printUnlimited(&notes, id, status.GetUnlimitedListings())
		if err != nil {
			return err
		}
	}
	err = out.Flush()
	fmt.Print(&notes)
	return err
}

func modeCell(status *channelsyncv1.ChannelStatus) string {
	if status.GetClosed() && status.GetMode() == channelsyncv1.Mode_MODE_LIVE {
		return "closed"
	}
	return spaced(modes.Name(status.GetMode()))
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func seconds(d *durationpb.Duration) string {
	if d == nil {
		return "-"
	}
	return d.AsDuration().Round(time.Second).String()
}

// ChannelFigures prints one line for each listing and location.
type ChannelFigures struct {
	Remote    `embed:""`
	Channel   string `arg:"" help:"The channel's id."`
	Unsent    bool   `help:"Only those that the platform has not been told. In a dry run, what would be sent."`
	Failing   bool   `help:"Only those whose last attempt failed."`
	Drifted   bool   `help:"Only those corrected since the last check for drift began."`
	Unmanaged bool   `help:"Only those that may be selling from a figure that Tallyport does not manage."`
	Exposed   bool   `help:"Only those that a promotion keeps above their wanted figure, or that sell whatever their figure."`
	Gone      bool   `help:"Only those that the platform has deleted, or given another SKU."`
}

func (f *ChannelFigures) Run(ctx context.Context) error {
	c, err := f.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	buffered := bufio.NewWriter(os.Stdout)
	out := newFigureTable(buffered)
	for l, err := range client.All(func(token string) (*channelsyncv1.ListFiguresResponse, error) {
		return c.ChannelSync.ListFigures(ctx, &channelsyncv1.ListFiguresRequest{
			ChannelId: f.Channel, UnsentOnly: f.Unsent, FailingOnly: f.Failing, DriftedOnly: f.Drifted,
			UnmanagedOnly: f.Unmanaged, ExposedOnly: f.Exposed, GoneOnly: f.Gone, PageSize: PageSize, PageToken: token,
		})
	}, (*channelsyncv1.ListFiguresResponse).GetListings) {
		if err != nil {
			return err
		}
		out.listing(l)
	}
	return errors.Join(out.Flush(), buffered.Flush())
}
