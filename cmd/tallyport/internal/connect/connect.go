// Package connect holds the commands that give a channel access to its platform. What each platform
// needs is the server's to say.
package connect

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
)

var platforms = enum.Map[string, channelsyncv1.PlatformKind]()

// Command takes a channel from an app's key and secret to a dry run, or authorises it again.
type Command struct {
	operator.Remote  `embed:""`
	InventoryAddress string `name:"inventory-address" placeholder:"ADDR" setting:"" help:"Where inventory listens, if not at --address."`
	Channel          string `arg:"" help:"The channel's id. If inventory does not have it, it is created."`

	Platform    string `placeholder:"NAME" help:"amazon, shopify, shopee or tiktok-shop."`
	AppKey      string `placeholder:"KEY" help:"The app's client id, partner id or app key."`
	Secret      `embed:""`
	Tokens      `embed:""`
	AppID       string `name:"app-id" placeholder:"ID" help:"For the consent link: Amazon's application id, or TikTok Shop's service id."`
	Draft       bool   `help:"The Amazon app is not published."`
	Shop        string `placeholder:"SHOP" help:"Shopify's NAME.myshopify.com, Amazon's merchant token, or one of several authorised shops by its id or name."`
	Country     string `placeholder:"CODE" help:"The main marketplace on Amazon, US for a TikTok shop there, and BR or CN for Shopee's hosts there."`
	RedirectURL string `name:"redirect-url" placeholder:"URL" help:"The app's redirect URL. One on loopback, with http and a port, is listened on."`

	Warehouses []string  `name:"warehouse" placeholder:"ID" help:"The warehouses that a new channel sells from, in order of preference."`
	Locations  []string  `name:"location" sep:"none" placeholder:"LOCATION=WAREHOUSE,..." help:"One of the shop's locations, by its id or name, and the warehouses behind it. Repeat it for each."`
	CutOver    time.Time `placeholder:"TIME" help:"Deduct the shipments since then, as 2026-12-01T09:00:00+08:00. By default, since the stock was counted."`

	LinkOnly bool   `xor:"step" help:"Print the consent link and stop, to go on later with --callback."`
	Callback string `xor:"step" placeholder:"URL" help:"Go on from the address that the browser ended on, or with - from standard input. The app's flags are not needed again."`

	BaseURL    string `name:"base-url" placeholder:"URL" help:"The platform's API, as for a sandbox."`
	TokenURL   string `name:"token-url" placeholder:"URL" help:"Where it refreshes tokens."`
	ConsentURL string `name:"consent-url" placeholder:"URL" help:"Its consent page."`
}

// run is one use of the command.
type run struct {
	*Command
	*client.Client
	*dialogue
}

func (c *Command) Run(ctx context.Context) error {
	locations, err := parseLocations(c.Locations)
	if err != nil {
		return err
	}
	server, err := c.ConnectSplit(client.Addresses{Inventory: c.InventoryAddress})
	if err != nil {
		return err
	}
	defer server.Close()
	r := run{c, server, newDialogue(os.Stdin, os.Stdout)}
	return inFlags(r.connect(ctx, locations))
}

func (r run) connect(ctx context.Context, locations []*channelsyncv1.Location) error {
	if r.LinkOnly {
		return r.printLink(ctx)
	}
	// What can be refused is asked first, and the channel is made last: it cannot be deleted.
	channel, isNew, err := r.channel(ctx, locations)
	if err != nil {
		return err
	}
	authorised, err := r.authorise(ctx)
	if err != nil {
		return err
	}
	request := &channelsyncv1.ConnectChannelRequest{
		ChannelId: r.Channel, AuthorisationId: authorised.GetId(), ShopId: r.Shop, Locations: locations, CutOverTime: stamp.Proto(r.CutOver),
	}
	if isNew {
		err = r.makeChannel(ctx, channel, request, authorised)
		if err != nil {
			return err
		}
	}
	connected, err := r.choose(ctx, request, authorised, channel.GetWarehouseIds())
	if err != nil {
		return err
	}
	return r.summarise(ctx, connected, shopOf(authorised, connected.GetShopId()))
}

// makeChannel first has the connection checked, and leaves in the request the choices that were made for that.
func (r run) makeChannel(ctx context.Context, channel *inventoryv1.Channel, request *channelsyncv1.ConnectChannelRequest, authorised *channelsyncv1.Authorisation) error {
	request.ValidateOnly, request.WarehouseIds = true, channel.GetWarehouseIds()
	_, err := r.choose(ctx, request, authorised, channel.GetWarehouseIds())
	if err != nil {
		return err
	}
	request.ValidateOnly, request.WarehouseIds = false, nil
	_, err = r.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: channel})
	if err != nil {
		return err
	}
	r.say("Made the channel %s, which sells from %s.", r.Channel, strings.Join(channel.GetWarehouseIds(), ", "))
	return nil
}

func (r run) app() (*channelsyncv1.App, error) {
	name := strings.ReplaceAll(strings.ToLower(r.Platform), "-", "_")
	if name == "tiktok" {
		name = "tiktok_shop"
	}
	kind := platforms.Proto(name)
	if name != "" && kind == channelsyncv1.PlatformKind_PLATFORM_KIND_UNSPECIFIED {
		return nil, fmt.Errorf("--platform must be amazon, shopify, shopee or tiktok-shop, and is %q", r.Platform)
	}
	return &channelsyncv1.App{
		Platform: kind, Key: r.AppKey, Id: r.AppID, Draft: r.Draft, Shop: r.Shop, Country: r.Country,
		RedirectUrl: r.RedirectURL, BaseUrl: r.BaseURL, TokenUrl: r.TokenURL, ConsentUrl: r.ConsentURL,
	}, nil
}
