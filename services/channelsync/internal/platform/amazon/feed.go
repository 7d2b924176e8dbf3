package amazon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	feedsPath       = "/feeds/2021-06-30"
	feedContentType = "application/json; charset=UTF-8"
	// maxFeedBytes leaves room for the header within Amazon's 10 MiB.
	maxFeedBytes = 10_000_000
)

// bulkRates are Amazon's published ones.
type bulkRates struct {
	searches, uploads, sends, looks, cancels, results *rate.Limiter
}

func newBulkRates() bulkRates {
	return bulkRates{
		searches: rate.NewLimiter(5, 5), uploads: rate.NewLimiter(0.5, 15), sends: rate.NewLimiter(0.0083, 15),
		looks: rate.NewLimiter(2, 15), cancels: rate.NewLimiter(2, 15), results: rate.NewLimiter(0.0222, 10),
	}
}

type feedMessage struct {
	ID        int         `json:"messageId"`
	SKU       sku.Listing `json:"sku"`
	Operation string      `json:"operationType"`
	stockPatch
}

// PrepareFeed takes the entries that are in the same marketplace as the first.
func (a *Adapter) PrepareFeed(ctx context.Context, entries []*platform.Entry) (platform.PreparedFeed, error) {
	feed := platform.PreparedFeed{Marketplace: a.marketplaceOf(entries[0].Listing)}
	var messages []json.RawMessage
	size := 0
	for _, entry := range entries {
		if a.marketplaceOf(entry.Listing) != feed.Marketplace {
			continue
		}
		message, err := json.Marshal(feedMessage{len(messages) + 1, entry.Listing, "PATCH", a.patchFor(entry)})
		if err != nil {
			return feed, err
		}
		size += len(message) + len(",")
		if size > maxFeedBytes || len(messages) == platform.MaxFeed {
			break
		}
		messages = append(messages, message)
		feed.Listings = append(feed.Listings, entry.Listing)
	}
	body, err := json.Marshal(struct {
		Header   map[string]string `json:"header"`
		Messages []json.RawMessage `json:"messages"`
	}{map[string]string{"sellerId": a.settings.SellerID, "version": "2.0"}, messages})
	if err != nil {
		return feed, err
	}
	feed.Document, err = a.upload(ctx, body)
	return feed, err
}

func (a *Adapter) upload(ctx context.Context, body []byte) (documentID string, err error) {
	var created struct {
		ID  string `json:"feedDocumentId"`
		URL string `json:"url"`
	}
	request := platform.Request{Method: http.MethodPost, URL: feedsPath + "/documents", Body: []byte(`{"contentType":"` + feedContentType + `"}`)}
	err = a.callAside(ctx, a.bulk.uploads, request, &created)
	if err != nil {
		return "", needsRole(listingsRole, err)
	}
	return created.ID, a.session.Upload(ctx, created.URL, feedContentType, body)
}

func (a *Adapter) SendFeed(ctx context.Context, feed platform.PreparedFeed) (platform.FeedID, error) {
	body, err := json.Marshal(struct {
		Type         string   `json:"feedType"`
		Marketplaces []string `json:"marketplaceIds"`
		Document     string   `json:"inputFeedDocumentId"`
	}{"JSON_LISTINGS_FEED", []string{feed.Marketplace}, feed.Document})
	if err != nil {
		return "", err
	}
	var created struct {
		ID platform.FeedID `json:"feedId"`
	}
	err = a.callAside(ctx, a.bulk.sends, platform.Request{Method: http.MethodPost, URL: feedsPath + "/feeds", Body: body}, &created)
	_, throttled := errors.AsType[*platform.Throttled](err)
	switch {
	case throttled, isClosed(err):
		return "", needsRole(listingsRole, err)
	case created.ID == "":
		return "", fmt.Errorf("%w: %w", platform.ErrMaybeSent, cmp.Or(err, errors.New("the platform's answer has no feed id")))
	default:
		return created.ID, nil
	}
}

func feedPath(id platform.FeedID) string { return feedsPath + "/feeds/" + url.PathEscape(string(id)) }

func (a *Adapter) CancelFeed(ctx context.Context, id platform.FeedID) error {
	return a.callAside(ctx, a.bulk.cancels, platform.Request{Method: http.MethodDelete, URL: feedPath(id)}, nil)
}

var feedStatuses = map[string]platform.FeedStatus{
	"IN_QUEUE": platform.FeedQueued, "IN_PROGRESS": platform.FeedRunning, "DONE": platform.FeedDone,
	"CANCELLED": platform.FeedCancelled, "FATAL": platform.FeedFailed,
}

// LookAtFeed reads the processing report of a feed that is over. If that cannot be had, nothing
// says which figures were taken, and the feed counts as failed.
func (a *Adapter) LookAtFeed(ctx context.Context, id platform.FeedID) (platform.FeedReport, error) {
	var feed struct {
		Status string `json:"processingStatus"`
		Result string `json:"resultFeedDocumentId"`
	}
	err := a.callAside(ctx, a.bulk.looks, platform.Request{Method: http.MethodGet, URL: feedPath(id)}, &feed)
	if err != nil {
		return platform.FeedReport{}, needsRole(listingsRole, err)
	}
	status, known := feedStatuses[feed.Status]
	if !known {
		return platform.FeedReport{}, fmt.Errorf("the feed's status %.40q is unknown", feed.Status)
	}
	report := platform.FeedReport{Status: status, Cause: "it is " + feed.Status}
	if feed.Result == "" || status != platform.FeedDone && status != platform.FeedFailed {
		return report, nil
	}
	issues, err := a.feedIssues(ctx, feed.Result)
	if _, throttled := errors.AsType[*platform.Throttled](err); throttled {
		return report, err
	}
	if err != nil {
		report.Status, report.Cause = platform.FeedFailed, "its report cannot be read: "+err.Error()
	}
	return withIssues(report, issues), nil
}

type feedIssue struct {
	problem
	// MessageID is 0 for an issue of the whole feed.
	MessageID int `json:"messageId"`
}

func (a *Adapter) feedIssues(ctx context.Context, documentID string) ([]feedIssue, error) {
	var d document
	err := a.callAside(ctx, a.bulk.results, platform.Request{Method: http.MethodGet, URL: feedsPath + "/documents/" + url.PathEscape(documentID)}, &d)
	if err != nil {
		return nil, err
	}
	var result struct {
		Issues []feedIssue `json:"issues"`
	}
	err = a.download(ctx, d, func(text io.Reader) error { return json.NewDecoder(text).Decode(&result) })
	return result.Issues, err
}

func withIssues(report platform.FeedReport, issues []feedIssue) platform.FeedReport {
	report.Rejections = map[int]string{}
	for _, issue := range issues {
		switch {
		case issue.Severity != "ERROR":
		case issue.MessageID == 0:
			report.Status, report.Cause = platform.FeedFailed, issue.String()
		case report.Rejections[issue.MessageID] == "":
			report.Rejections[issue.MessageID] = issue.String()
		}
	}
	return report
}
