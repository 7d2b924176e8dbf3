package connect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// flags say where the fields of the requests come from.
var flags = map[string]string{
	"app.platform": "--platform", "app.key": "--app-key", "app.id": "--app-id", "app.shop": "--shop", "app.country": "--country",
	"app.redirect_url": "--redirect-url", "app.base_url": "--base-url", "app.token_url": "--token-url", "app.consent_url": "--consent-url",
	"shop_id": "--shop", "locations": "--location", "cut_over_time": "--cut-over", "connection.cut_over_time": "--cut-over",
	"app": "the app", "channel_id": "the channel", "callback_url": "the browser's address", "authorisation_id": "the authorisation",
	"connection.amazon": "the shop", "connection.shopify": "the shop", "connection.shopee": "the shop", "connection.tiktok_shop": "the shop",
	"credentials.secret": "the app's secret", "credentials.refresh_token": "the refresh token", "credentials.access_token": "the access token",
}

// refusedField is empty for an error that is not about one.
func refusedField(err error) string { return client.Metadata(err)["field"] }

// inFlags words a refusal by the flag that it is about.
func inFlags(err error) error {
	field := refusedField(err)
	if flags[field] == "" {
		return err
	}
	return errors.New(strings.Replace(operator.Explain(err), field, flags[field], 1))
}

func parseLocations(texts []string) (locations []*channelsyncv1.Location, err error) {
	for _, text := range texts {
		i := strings.LastIndex(text, "=")
		if i <= 0 || len(splitList(text[i+1:])) == 0 {
			return nil, fmt.Errorf("--location must be LOCATION=WAREHOUSE, and is %q", text)
		}
		locations = append(locations, &channelsyncv1.Location{Id: strings.TrimSpace(text[:i]), WarehouseIds: splitList(text[i+1:])})
	}
	return locations, nil
}

// splitList takes the Chinese comma too.
func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(strings.ReplaceAll(text, "，", ","), ",") {
		if item := strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
