package amazon

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

// simulated connects an adapter to a market, which must see no breach of its contract.
func simulated(t *testing.T, market *simulator.Market) *Adapter {
	server := httptest.NewServer(market)
	t.Cleanup(func() {
		server.Close()
		for _, breach := range market.Breaches() {
			t.Error(breach)
		}
	})
	given := market.Connection("amazon", server.URL, "east")
	return New(platformtest.Session(t, given.GetCredentials()), wire.Settings(given.GetConnection()).Platform.(connection.Amazon))
}

var anyReport = reportRequest{Type: "GET_MERCHANT_LISTINGS_ALL_DATA", Marketplaces: []string{"ATVPDKIKX0DER"}}

func TestAReportIsReadOnceItIsReady(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	market.List(`Größe 5"`, 1)
	a := simulated(t, market)
	id, err := a.requestReport(t.Context(), anyReport)
	if err != nil {
		t.Fatal(err)
	}
	market.ExpireToken()
	var skus []string
	for _, want := range []reportOutcome{reportPending, reportRead} {
		got, err := a.readReport(t.Context(), id, func(r row) error {
			skus = append(skus, r.cell("出品者SKU", "Seller SKU"))
			return nil
		})
		if got != want || err != nil {
			t.Fatalf("got outcome %d, %v; want %d", got, err, want)
		}
	}
	if !slices.Equal(skus, []string{`Größe 5"`}) {
		t.Errorf("got %q", skus)
	}

	market.TreatReports(simulator.ReportsCancelled)
	outcome, err := a.readReport(t.Context(), id, nil)
	if outcome != reportCancelled || err != nil {
		t.Errorf("a cancelled report gives %d, %v", outcome, err)
	}
	market.TreatReports(simulator.ReportsFatal)
	_, err = a.readReport(t.Context(), id, nil)
	if _, lost := errors.AsType[platform.Refusal](err); !lost {
		t.Errorf("a fatal report gives %v", err)
	}
}

func TestAMissingRoleIsNotARefusedToken(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	market.TreatReports(simulator.ReportsDenied)
	_, err := simulated(t, market).requestReport(t.Context(), anyReport)
	err = needsRole("Pricing", err)
	if err == nil || !strings.Contains(err.Error(), "lacks the role Pricing") || market.Grants() != 1 {
		t.Errorf("got %v after %d grants", err, market.Grants())
	}
}

func TestReportsBeyondTheRateAreNotWaitedFor(t *testing.T) {
	market := simulator.Limited(simulator.Amazon)
	a := simulated(t, market)
	for range 15 {
		_, err := a.requestReport(t.Context(), anyReport)
		if err != nil {
			t.Fatal(err)
		}
	}
	calls := market.Calls()
	_, err := a.requestReport(t.Context(), anyReport)
	if _, throttled := errors.AsType[*platform.Throttled](err); !throttled || market.Calls() != calls {
		t.Errorf("got %v after %d more calls", err, market.Calls()-calls)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestDocumentsAreReadAsTheyAreStated(t *testing.T) {
	whole := gzipped("sku\nA\nBCD")
	for name, c := range map[string]struct{ contentType, encoding, body, want string }{
		"no charset":          {"text/plain", "", "\ufeffSKU\n杯\n\n", "杯"},
		"Japan":               {"text/plain; charset=Windows-31J", "", "sku\r\n\x94\x74\r\n", "杯"},
		"Europe, packed":      {"text/plain;charset=Cp1252", "", gzipped("x\tsku\n\"\t\x80 \nshort"), "€,"},
		"unpacked by the way": {"text/plain", "gzip", whole, "A,BCD"},
		"empty":               {"text/plain", "", "", ""},
		"cut short":           {"text/plain", "", whole[:len(whole)-4], "A,read the report: unexpected EOF"},
		"an unknown charset":  {"text/plain;charset=runes", "", "sku\nA", `the document's charset "runes" is unknown`},
		"without the column":  {"text/plain", "", "asin\nA", `the report has no column "sku"`},
		"an endless row":      {"text/plain", "", gzipped(strings.Repeat("x", maxRowBytes+1)), "a row of the report is longer than 1 MiB"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.Header().Set("Content-Encoding", c.encoding)
			_, _ = io.WriteString(w, c.body)
		}))
		var got []string
		a := &Adapter{session: platformtest.Session(t, nil)}
		err := a.download(t.Context(), document{URL: server.URL}, func(text io.Reader) error {
			return eachRow(text, func(r row) error {
				cell, err := r.need("sku")
				if err == nil {
					got = append(got, cell)
				}
				return err
			})
		})
		server.Close()
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, ",") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
