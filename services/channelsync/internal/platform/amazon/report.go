package amazon

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const reportsPath = "/reports/2021-06-30"

// reportRates are shared by every kind of report.
type reportRates struct {
	requests, looks, documents *rate.Limiter
}

func newReportRates() reportRates {
	return reportRates{requests: rate.NewLimiter(0.0167, 15), looks: rate.NewLimiter(2, 15), documents: rate.NewLimiter(0.0167, 15)}
}

// reportRequest says which report is wanted. Only some types take times or options.
type reportRequest struct {
	Type         string            `json:"reportType"`
	Marketplaces []string          `json:"marketplaceIds"`
	From         time.Time         `json:"dataStartTime,omitzero"`
	Until        time.Time         `json:"dataEndTime,omitzero"`
	Options      map[string]string `json:"reportOptions,omitzero"`
}

type (
	// reportID names a report for 90 days, so it can be stored, and read after a restart.
	reportID string
	// reportOutcome is what a look at a report found.
	reportOutcome int
)

const (
	// reportPending asks for another look later. A report can take half an hour.
	reportPending reportOutcome = iota
	reportRead
	// reportCancelled is how Amazon ends a report that has no data, or that it will not make so soon again.
	reportCancelled
)

// requestReport asks for a report, which readReport comes back for.
func (a *Adapter) requestReport(ctx context.Context, request reportRequest) (reportID, error) {
	request.From, request.Until = request.From.UTC().Truncate(time.Second), request.Until.UTC().Truncate(time.Second)
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	var created struct {
		ID reportID `json:"reportId"`
	}
	err = a.callAside(ctx, a.reports.requests, platform.Request{Method: http.MethodPost, URL: reportsPath + "/reports", Body: body}, &created)
	if err == nil && created.ID == "" {
		err = errors.New("the platform's answer has no report id")
	}
	return created.ID, err
}

// readReport looks at a report once, and if it is ready streams its rows to use. After a
// platform.Refusal the report is lost, and another must be requested. After any other error it can be read again.
func (a *Adapter) readReport(ctx context.Context, id reportID, use func(row) error) (reportOutcome, error) {
	var report struct {
		Status   string `json:"processingStatus"`
		Document string `json:"reportDocumentId"`
	}
	err := a.callAside(ctx, a.reports.looks, platform.Request{Method: http.MethodGet, URL: reportsPath + "/reports/" + url.PathEscape(string(id))}, &report)
	switch {
	case err != nil:
		return reportPending, err
	case report.Status == "CANCELLED":
		return reportCancelled, nil
	case report.Status == "IN_QUEUE", report.Status == "IN_PROGRESS":
		return reportPending, nil
	case report.Status != "DONE" || report.Document == "":
		return reportPending, platform.Refusal("Amazon could not make the report " + string(id) + ": it is " + report.Status)
	}
	var d document
	err = a.callAside(ctx, a.reports.documents, platform.Request{Method: http.MethodGet, URL: reportsPath + "/documents/" + url.PathEscape(report.Document)}, &d)
	if err != nil {
		return reportPending, err
	}
	err = a.download(ctx, d, func(text io.Reader) error { return eachRow(text, use) })
	if err != nil {
		return reportPending, err
	}
	return reportRead, nil
}
