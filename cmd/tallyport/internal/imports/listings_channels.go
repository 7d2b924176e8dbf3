package imports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// maxListed is how many channels or SKUs one sentence lists.
const maxListed = 10

// channelList is inventory's channels. SKU mapping takes their ids on trust, so commands check them.
type channelList struct {
	ids []string
	// elsewhere means that inventory does not run at --address, which is then SKU mapping's.
	elsewhere bool
}

func listChannels(ctx context.Context, c *client.Client) (list channelList, err error) {
	for channel, err := range client.All(func(token string) (*inventoryv1.ListChannelsResponse, error) {
		return c.Inventory.ListChannels(ctx, &inventoryv1.ListChannelsRequest{PageSize: operator.PageSize, PageToken: token})
	}, (*inventoryv1.ListChannelsResponse).GetChannels) {
		if status.Code(err) == codes.Unimplemented {
			return channelList{elsewhere: true}, nil
		}
		if err != nil {
			return list, err
		}
		list.ids = append(list.ids, channel.GetId())
	}
	return list, nil
}

// check refuses a channel that inventory does not have. With no inventory to ask, it takes one
// that SKU mapping already has listings of.
func (l channelList) check(ctx context.Context, c *client.Client, id string) error {
	if !l.elsewhere {
		return l.require(id)
	}
	used, err := hasListings(ctx, c, id)
	if err != nil || used {
		return err
	}
	return fmt.Errorf("channel %q has no listings yet, and inventory, which knows whether it exists, is not at --address: "+
		"pass inventory's address there, and SKU mapping's as --sku-mapping-address", id)
}

func (l channelList) require(id string) error {
	if slices.Contains(l.ids, id) {
		return nil
	}
	return fmt.Errorf("channel %q does not exist (there are: %s): correct it, or create it with SetChannel", id, cmp.Or(firstFew(l.ids), "none"))
}

func hasListings(ctx context.Context, c *client.Client, channel string) (bool, error) {
	page, err := c.SKUMapping.ListListings(ctx, &skumappingv1.ListListingsRequest{ChannelId: channel, PageSize: 1, IncludeUnmapped: true})
	return len(page.GetListings()) > 0, err
}

// checkExported lets listings out of a channel that does not exist, so that they can be moved to the right one.
func checkExported(ctx context.Context, c *client.Client, channel string) error {
	used, err := hasListings(ctx, c, channel)
	if err != nil || used {
		return err
	}
	channels, err := listChannels(ctx, c)
	if err != nil {
		return err
	}
	return channels.check(ctx, c, channel)
}

// checkComponentChannels refuses the listings that are made of one in a channel that does not exist.
func (r *listingsRun) checkComponentChannels(channels channelList) {
	if channels.elsewhere {
		return // SKU mapping still refuses a component that it has no listing for
	}
	for _, l := range r.listings {
		for _, p := range l.parts {
			if p.channel == "" || l.bad {
				continue
			}
			if err := channels.require(p.channel); err != nil {
				r.refuseAt(l, p.line, "its component "+err.Error())
			}
		}
	}
}

func firstFew(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
