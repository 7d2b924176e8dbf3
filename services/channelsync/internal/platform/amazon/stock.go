package amazon

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const sellerFulfilled = "DEFAULT"

func (a *Adapter) path(entry *platform.Entry) (string, error) {
	escaped := strings.ReplaceAll(url.QueryEscape(string(entry.Listing)), "+", "%20") // PathEscape leaves + and &
	return "/listings/2021-08-01/items/" + url.PathEscape(a.settings.SellerID) + "/" + escaped, nil
}

func (a *Adapter) Read(ctx context.Context, entries []*platform.Entry) {
	platform.Calls(entries, 1, a.path, func(path string, one []*platform.Entry) error {
		var item struct {
			Availability []struct {
				Channel  string `json:"fulfillmentChannelCode"`
				Quantity int64  `json:"quantity"`
			} `json:"fulfillmentAvailability"`
		}
		query := url.Values{"marketplaceIds": {a.settings.MarketplaceID}, "includedData": {"fulfillmentAvailability"}}
		if err := a.call(ctx, a.reads, platform.Request{Method: http.MethodGet, URL: path, Query: query}, &item); err != nil {
			return err
		}
		for _, offer := range item.Availability {
			// A quantity would turn it into a seller-fulfilled listing, and strand the stock at Amazon.
			if offer.Channel != sellerFulfilled {
				return platform.Refusal("Amazon fulfils it (" + offer.Channel + "): set platform_fulfilled on the listing")
			}
			one[0].Quantity = offer.Quantity
		}
		return nil
	})
}

func (a *Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	type availability struct {
		Channel  string `json:"fulfillment_channel_code"`
		Quantity int64  `json:"quantity"`
	}
	type patch struct {
		Op    string         `json:"op"`
		Path  string         `json:"path"`
		Value []availability `json:"value"`
	}
	platform.Calls(entries, 1, a.path, func(path string, one []*platform.Entry) error {
		body, err := json.Marshal(struct {
			ProductType string  `json:"productType"`
			Patches     []patch `json:"patches"`
		}{"PRODUCT", []patch{{"merge", "/attributes/fulfillment_availability", []availability{{sellerFulfilled, one[0].Quantity}}}}})
		if err != nil {
			return err
		}
		var submission struct {
			Status string    `json:"status"`
			Issues []problem `json:"issues"`
		}
		request := platform.Request{Method: http.MethodPatch, URL: path, Query: url.Values{"marketplaceIds": {a.settings.MarketplaceID}}, Body: body}
		if err := a.call(ctx, a.writes, request, &submission); err != nil || submission.Status == "ACCEPTED" {
			return err
		}
		for _, issue := range submission.Issues {
			if issue.Severity == "ERROR" {
				return platform.Refusal(issue.String())
			}
		}
		return platform.Refusal("the submission is " + submission.Status)
	})
}
