package simulator

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"
)

const (
	amazonReportsPath                                      = "/reports/2021-06-30"
	amazonCreateReport, amazonGetReport, amazonGetDocument = "createReport", "getReport", "getReportDocument"
	// documentSignature needs escaping, so that a client which rewrites the address is noticed.
	documentSignature = "X-Amz-Signature=" + SecretPrefix + "a%2Fb"
	// maxKept is how many reports and documents are kept, so that a market can run for good.
	maxKept = 100
)

// ReportFate is how Amazon treats reports.
type ReportFate string

const (
	// ReportsDone has each report ready at the second look.
	ReportsDone ReportFate = ""
	// ReportsQueued keeps them waiting until another fate is set.
	ReportsQueued    ReportFate = "IN_QUEUE"
	ReportsFatal     ReportFate = "FATAL"
	ReportsCancelled ReportFate = "CANCELLED"
	// ReportsDenied is for an app that lacks the role.
	ReportsDenied ReportFate = "DENIED"
)

type amazonReports struct {
	types     map[string]reportType
	fate      ReportFate
	requested map[int64]*amazonReport
	documents map[int64]amazonFile
	// lastReport and lastDocument are the latest ids.
	lastReport, lastDocument int64
}

// reportType makes a report's rows, the headings first. Amazon cancels a report that has none.
type reportType func(amazonReportRequest) [][]string

type amazonReportRequest struct {
	Type         string            `json:"reportType"`
	Marketplaces []string          `json:"marketplaceIds"`
	From         time.Time         `json:"dataStartTime"`
	Until        time.Time         `json:"dataEndTime"`
	Options      map[string]string `json:"reportOptions"`
}

type amazonReport struct {
	amazonReportRequest
	created time.Time
	looks   int
	// document holds the rows as they were when the report was requested. It is 0 if there were none.
	document int64
}

type amazonFile struct {
	contentType string
	gzipped     []byte
}

// TreatReports sets what becomes of Amazon's reports from now on.
func (m *Market) TreatReports(fate ReportFate) {
	defer m.lock()()
	m.reports.fate = fate
}

// amazonReportType adds a type of report. It is called after routeAmazonReports.
func (m *Market) amazonReportType(name string, rows reportType) { m.reports.types[name] = rows }

func (m *Market) routeAmazonReports() {
	m.reports = amazonReports{types: map[string]reportType{}, requested: map[int64]*amazonReport{}, documents: map[int64]amazonFile{}}
	m.amazonCall("POST "+amazonReportsPath+"/reports", amazonCreateReport, m.amazonCreateReport)
	m.amazonCall("GET "+amazonReportsPath+"/reports/{report}", amazonGetReport, m.amazonGetReport)
	m.amazonCall("GET "+amazonReportsPath+"/documents/{document}", amazonGetDocument, m.amazonGetDocument)
	m.mux.HandleFunc("GET /presigned/{document}", m.amazonDownload)
}

func amazonDenied() (int, object) {
	return amazonError(http.StatusForbidden, "Unauthorized", "Access to requested resource is denied.")
}

func (m *Market) amazonCreateReport(r *http.Request) (int, object) {
	report := &amazonReport{created: time.Now()}
	err := json.NewDecoder(r.Body).Decode(&report.amazonReportRequest)
	makeRows := m.reports.types[report.Type]
	if err != nil || makeRows == nil || len(report.Marketplaces) == 0 || report.Until.After(report.created) {
		return amazonError(http.StatusBadRequest, "InvalidInput", m.breach("the request for the report %q is malformed", report.Type))
	}
	if m.reports.fate == ReportsDenied {
		return amazonDenied()
	}
	rows := makeRows(report.amazonReportRequest)
	if len(rows) > 0 {
		report.document = m.amazonKeep(flatFile(rows))
	}
	m.reports.lastReport++
	m.reports.requested[m.reports.lastReport] = report
	delete(m.reports.requested, m.reports.lastReport-maxKept)
	return http.StatusAccepted, object{"reportId": fmt.Sprint(m.reports.lastReport)}
}

// flatFile is in Windows-1252 if it can be, as Amazon's are outside Asia.
func flatFile(rows [][]string) (contentType string, body []byte) {
	var text bytes.Buffer
	for _, row := range rows {
		text.WriteString(strings.Join(row, "\t") + "\r\n")
	}
	western, err := charmap.Windows1252.NewEncoder().Bytes(text.Bytes())
	if err != nil {
		return "text/plain;charset=UTF-8", text.Bytes()
	}
	return "text/plain;charset=Cp1252", western
}

func (m *Market) amazonGetReport(r *http.Request) (int, object) {
	report := m.reports.requested[number(r.PathValue("report"))]
	if report == nil {
		return amazonError(http.StatusNotFound, "NotFound", "No such report.")
	}
	report.looks++
	answer := object{"reportId": r.PathValue("report"), "reportType": report.Type, "marketplaceIds": report.Marketplaces, "createdTime": iso(report.created)}
	switch {
	case m.reports.fate == ReportsDenied:
		return amazonDenied()
	case m.reports.fate != ReportsDone:
		answer["processingStatus"] = m.reports.fate
	case report.looks == 1:
		answer["processingStatus"] = "IN_PROGRESS"
	case report.document == 0:
		answer["processingStatus"] = ReportsCancelled
	default:
		answer["processingStatus"], answer["reportDocumentId"] = "DONE", fmt.Sprint(report.document)
	}
	return http.StatusOK, answer
}

func (m *Market) amazonGetDocument(r *http.Request) (int, object) {
	id := number(r.PathValue("document"))
	_, kept := m.reports.documents[id]
	if !kept {
		return amazonError(http.StatusNotFound, "NotFound", "No such document.")
	}
	return http.StatusOK, object{"reportDocumentId": fmt.Sprint(id), "url": amazonPresigned(r, id), "compressionAlgorithm": "GZIP"}
}

// amazonKeep stores a document, gzipped, and returns its id for amazonPresigned.
func (m *Market) amazonKeep(contentType string, body []byte) int64 {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer takes every write
	_, _ = w.Write(body)
	_ = w.Close()
	m.reports.lastDocument++
	m.reports.documents[m.reports.lastDocument] = amazonFile{contentType, packed.Bytes()}
	delete(m.reports.documents, m.reports.lastDocument-maxKept)
	return m.reports.lastDocument
}

// amazonPresigned is a document's address, on the host and under the prefix that r came to.
func amazonPresigned(r *http.Request, id int64) string {
	prefix, _, _ := strings.Cut(r.RequestURI, r.URL.EscapedPath())
	return fmt.Sprintf("http://%s%s/presigned/%d?%s", r.Host, prefix, id, documentSignature)
}

// amazonDownload plays Amazon's storage, which is another party and must not see a token.
func (m *Market) amazonDownload(w http.ResponseWriter, r *http.Request) {
	file, kept := m.reports.documents[number(r.PathValue("document"))]
	switch {
	case r.Header.Get("X-Amz-Access-Token") != "" || r.URL.RawQuery != documentSignature:
		http.Error(w, m.breach("a presigned address was sent a token, or was changed"), http.StatusForbidden)
	case !kept:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", file.contentType)
		_, _ = w.Write(file.gzipped) // the client may have left
	}
}
