package amazon

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func (a *Adapter) path(entry *platform.Entry) (string, error) {
	escaped := strings.ReplaceAll(url.QueryEscape(string(entry.Listing)), "+", "%20") // PathEscape leaves + and &
	return "/listings/2021-08-01/items/" + url.PathEscape(a.settings.SellerID) + "/" + escaped, nil
}

func (a *Adapter) Read(ctx context.Context, entries []*platform.Entry) {
	platform.Calls(entries, 1, a.path, func(path string, one []*platform.Entry) error { return a.readOne(ctx, path, one[0]) })
}

func (a *Adapter) readOne(ctx context.Context, path string, entry *platform.Entry) error {
	var item itemStock
	err := a.getItem(ctx, path, entry.Listing, &item)
	if err != nil {
		return err
	}
	return a.observe(entry, item)
}

// checkOurs reads a listing that is about to be written without a read, as a sell-out is. It may have moved to FBA.
func (a *Adapter) checkOurs(ctx context.Context, path string, entry *platform.Entry) error {
	if entry.From != nil {
		return nil
	}
	return a.readOne(ctx, path, &platform.Entry{Listing: entry.Listing})
}

// stockPatch sets a listing's quantity and nothing else, in a call or in a feed.
type stockPatch struct {
	ProductType string  `json:"productType"`
	Patches     []patch `json:"patches"`
}

type patch struct {
	Op    string         `json:"op"`
	Path  string         `json:"path"`
	Value []availability `json:"value"`
}

func (a *Adapter) patchFor(entry *platform.Entry) stockPatch {
	return stockPatch{"PRODUCT", []patch{{"merge", "/attributes/fulfillment_availability", a.availabilityFor(entry)}}}
}

func (a *Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	platform.Calls(entries, 1, a.path, func(path string, one []*platform.Entry) error {
		err := a.checkOurs(ctx, path, one[0])
		if err != nil {
			return err
		}
		body, err := json.Marshal(a.patchFor(one[0]))
		if err != nil {
			return err
		}
		var submission struct {
			Status string    `json:"status"`
			Issues []problem `json:"issues"`
		}
		request := platform.Request{Method: http.MethodPatch, URL: path, Query: url.Values{"marketplaceIds": {a.marketplaceOf(one[0].Listing)}}, Body: body}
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
