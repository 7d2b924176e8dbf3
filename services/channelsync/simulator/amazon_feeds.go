package simulator

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

const (
	amazonFeedsPath = "/feeds/2021-06-30"
	maxFeedMessages = 25000
)

// FeedFate is how Amazon treats listings feeds.
type FeedFate string

const (
	// FeedsDone has each feed land at the second look.
	FeedsDone FeedFate = ""
	// FeedsQueued and FeedsRunning keep them so until another fate is set.
	FeedsQueued  FeedFate = "IN_QUEUE"
	FeedsRunning FeedFate = "IN_PROGRESS"
	FeedsFatal   FeedFate = "FATAL"
	// FeedsDenied is for an app that lacks the role.
	FeedsDenied FeedFate = "DENIED"
)

type amazonFeeds struct {
	fate FeedFate
	// An id is a place in these, from 1. A body is dropped once its feed is over.
	uploads []*amazonUpload
	sent    []*amazonFeed
}

type amazonUpload struct {
	contentType string
	body        []byte
}

type amazonFeed struct {
	upload      *amazonUpload
	marketplace string
	created     time.Time
	status      string
	result      int64
}

// TreatFeeds sets what becomes of Amazon's feeds from now on.
func (m *Market) TreatFeeds(fate FeedFate) {
	defer m.lock()()
	m.feeds.fate = fate
}

// Feeds has the status of each feed that was sent.
func (m *Market) Feeds() (statuses []string) {
	defer m.lock()()
	for _, feed := range m.feeds.sent {
		statuses = append(statuses, feed.status)
	}
	return statuses
}

func amazonBulkLimits() map[string]*rate.Limiter {
	return map[string]*rate.Limiter{
		"searchListingsItems": rate.NewLimiter(5, 5), "createFeedDocument": rate.NewLimiter(0.5, 15), "createFeed": rate.NewLimiter(0.0083, 15),
		"getFeed": rate.NewLimiter(2, 15), "cancelFeed": rate.NewLimiter(2, 15), "getFeedDocument": rate.NewLimiter(0.0222, 10),
	}
}

func (m *Market) routeAmazonBulk() {
	m.amazonCall("GET /listings/2021-08-01/items/"+sellerID, "searchListingsItems", m.amazonSearchItems)
	m.amazonCall("POST "+amazonFeedsPath+"/documents", "createFeedDocument", m.amazonCreateUpload)
	m.amazonCall("POST "+amazonFeedsPath+"/feeds", "createFeed", m.amazonCreateFeed)
	m.amazonCall("GET "+amazonFeedsPath+"/feeds/{feed}", "getFeed", m.withFeed(m.amazonGetFeed))
	m.amazonCall("DELETE "+amazonFeedsPath+"/feeds/{feed}", "cancelFeed", m.withFeed(amazonCancelFeed))
	m.amazonCall("GET "+amazonFeedsPath+"/documents/{document}", "getFeedDocument", func(r *http.Request) (int, object) {
		id := r.PathValue("document")
		return http.StatusOK, object{"feedDocumentId": id, "url": amazonPresigned(r, number(id)), "compressionAlgorithm": "GZIP"}
	})
	m.mux.HandleFunc("PUT /presigned/{document}", m.amazonTakeUpload)
}

// amazonSearchItems splits the SKUs at every comma, and has ten on a page unless it is asked for more.
func (m *Market) amazonSearchItems(r *http.Request) (int, object) {
	if r.FormValue("identifiers") == "" {
		return m.amazonBrowse(r)
	}
	names := strings.Split(r.FormValue("identifiers"), ",")
	if len(names) > 20 || r.FormValue("identifiersType") != "SKU" {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the search for listings is malformed"))
	}
	items := []object{}
	for _, name := range names {
		if l := m.bySKU(name); l.isIn(r.FormValue("marketplaceIds")) {
			items = append(items, l.amazonStock(r.FormValue("includedData")))
		}
	}
	return http.StatusOK, object{"numberOfResults": len(items), "items": items[:min(len(items), max(10, int(number(r.FormValue("pageSize")))))]}
}

// nth is nil unless an id is a place in the list.
func nth[T any](all []*T, id string) *T {
	if n := number(id); n >= 1 && n <= int64(len(all)) {
		return all[n-1]
	}
	return nil
}

func (m *Market) amazonCreateUpload(r *http.Request) (int, object) {
	var asked struct {
		ContentType string `json:"contentType"`
	}
	if json.NewDecoder(r.Body).Decode(&asked) != nil || asked.ContentType == "" {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the document has no content type"))
	}
	if m.feeds.fate == FeedsDenied {
		return amazonDenied()
	}
	m.feeds.uploads = append(m.feeds.uploads, &amazonUpload{contentType: asked.ContentType})
	id := len(m.feeds.uploads)
	return http.StatusCreated, object{"feedDocumentId": fmt.Sprint(id), "url": amazonPresigned(r, int64(id))}
}

func (m *Market) amazonTakeUpload(w http.ResponseWriter, r *http.Request) {
	upload := nth(m.feeds.uploads, r.PathValue("document"))
	if upload == nil || r.Header.Get("Content-Type") != upload.contentType || r.Header.Get("X-Amz-Access-Token") != "" || r.URL.RawQuery != documentSignature {
		http.Error(w, m.breach("an upload is not the one that was signed, or has a token"), http.StatusForbidden)
		return
	}
	upload.body, _ = io.ReadAll(r.Body) // what is cut short fails as a feed
}

func (m *Market) amazonCreateFeed(r *http.Request) (int, object) {
	var asked struct {
		Type         string   `json:"feedType"`
		Marketplaces []string `json:"marketplaceIds"`
		Document     string   `json:"inputFeedDocumentId"`
	}
	err := json.NewDecoder(r.Body).Decode(&asked)
	upload := nth(m.feeds.uploads, asked.Document)
	if err != nil || asked.Type != "JSON_LISTINGS_FEED" || len(asked.Marketplaces) != 1 || upload == nil || upload.body == nil {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the request for a feed is malformed"))
	}
	m.feeds.sent = append(m.feeds.sent, &amazonFeed{upload: upload, marketplace: asked.Marketplaces[0], created: time.Now(), status: "IN_QUEUE"})
	return http.StatusAccepted, object{"feedId": fmt.Sprint(len(m.feeds.sent))}
}

func (m *Market) withFeed(answer func(*amazonFeed, string) (int, object)) func(*http.Request) (int, object) {
	return func(r *http.Request) (int, object) {
		feed := nth(m.feeds.sent, r.PathValue("feed"))
		if feed == nil {
			return amazonError(http.StatusNotFound, "NotFound", "No such feed.")
		}
		return answer(feed, r.PathValue("feed"))
	}
}

func amazonCancelFeed(feed *amazonFeed, _ string) (int, object) {
	if feed.status != "IN_QUEUE" {
		return amazonError(http.StatusBadRequest, "InvalidInput", "The feed can no longer be cancelled.")
	}
	feed.status, feed.upload.body = "CANCELLED", nil
	return http.StatusOK, nil
}

func (m *Market) amazonGetFeed(feed *amazonFeed, id string) (int, object) {
	switch {
	case feed.status != "IN_QUEUE" && feed.status != "IN_PROGRESS":
	case m.feeds.fate == FeedsDenied:
		return amazonDenied()
	case m.feeds.fate != FeedsDone:
		feed.status = string(m.feeds.fate)
	case feed.status == "IN_QUEUE":
		feed.status = "IN_PROGRESS"
	default:
		feed.result = m.amazonKeep("application/json", encode(object{"issues": m.land(feed)}))
		feed.status, feed.upload.body = "DONE", nil
	}
	answer := object{"feedId": id, "feedType": "JSON_LISTINGS_FEED", "createdTime": iso(feed.created), "processingStatus": feed.status}
	if feed.result != 0 {
		answer["resultFeedDocumentId"] = fmt.Sprint(feed.result)
	}
	return http.StatusOK, answer
}

// land writes a feed's figures over whatever is shown now, and returns the issues of its report.
func (m *Market) land(feed *amazonFeed) []object {
	var document struct {
		Header   map[string]string `json:"header"`
		Messages []struct {
			ID        int    `json:"messageId"`
			SKU       string `json:"sku"`
			Operation string `json:"operationType"`
			amazonPatchBody
		} `json:"messages"`
	}
	err := json.Unmarshal(feed.upload.body, &document)
	if err != nil || document.Header["sellerId"] != sellerID || document.Header["version"] != "2.0" || len(document.Messages) > maxFeedMessages {
		return []object{{"severity": "ERROR", "message": m.breach("the feed is malformed")}}
	}
	issues := []object{}
	for _, message := range document.Messages {
		switch l := m.bySKU(message.SKU); {
		case !l.isIn(feed.marketplace), message.ID < 1, message.Operation != "PATCH", !message.setsOnlyQuantityOf(l):
			m.breach("the feed's message for %s is malformed, or in the wrong marketplace", message.SKU)
		case l.refused:
			issues = append(issues,
				object{"messageId": message.ID, "code": "1", "severity": "WARNING", "message": "An image is missing."},
				object{"messageId": message.ID, "code": "3", "severity": "ERROR", "message": Refusal})
		default:
			m.amazonSet(l, message.Patches[0].Value)
		}
	}
	return issues
}
