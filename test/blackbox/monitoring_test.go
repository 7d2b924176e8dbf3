package blackbox

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	prometheus "github.com/prometheus/common/model"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// promQuery is an expression, with the text in which its labels are shown.
type promQuery struct {
	Expr        string
	Legend      string `yaml:"legendFormat"`
	Annotations struct{ Summary, Runbook string }
}

func alertRules(t *testing.T) (rules []promQuery) {
	var file struct{ Groups []struct{ Rules []promQuery } }
	ok(t, yaml.Unmarshal([]byte(checkedIn(t, "deploy/prometheus/alerts.yml")), &file))
	for _, group := range file.Groups {
		rules = append(rules, group.Rules...)
	}
	equal(t, "there are alerts", len(rules) > 0, true)
	return rules
}

func panelQueries(t *testing.T) (queries []promQuery) {
	var dashboard struct {
		Panels []struct{ Targets []promQuery }
	}
	ok(t, yaml.Unmarshal([]byte(checkedIn(t, "deploy/grafana/tallyport.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		queries = append(queries, panel.Targets...)
	}
	equal(t, "there are panels", len(queries) > 0, true)
	return queries
}

// exported is the labels of each series that a scrape stores.
type exported map[string][]string

func scrape(t *testing.T, url string) exported {
	added := []string{"job", "instance"}
	all, parser := exported{"up": added}, expfmt.NewTextParser(prometheus.LegacyValidation)
	for _, family := range must(parser.TextToMetricFamilies(strings.NewReader(must(fetch(t, url))(t))))(t) {
		for _, sample := range must(expfmt.ExtractSamples(new(expfmt.DecodeOptions), family))(t) {
			name := string(sample.Metric[prometheus.MetricNameLabel])
			all[name] = slices.Clone(added)
			for label := range sample.Metric {
				all[name] = append(all[name], string(label))
			}
		}
	}
	return all
}

var (
	promNoise    = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\b(or|and|unless|offset)\b`)
	promGrouping = regexp.MustCompile(`\w* *\b(?:by|on|without|ignoring|group_left|group_right) \(([^)]*)\)`)
	promSelector = regexp.MustCompile(`\b([a-z_]\w*)(\(|\{[^}]*\})?`)
	promShown    = regexp.MustCompile(`\{\{ *(?:\$labels\.)?(\w+) *\}\}`)
	promName     = regexp.MustCompile(`\w+`)
)

// lacks names the metrics and labels of a query that are not exported.
func (e exported) lacks(q promQuery) (unknown []string) {
	expr := promNoise.ReplaceAllString(q.Expr, "")
	var known []string
	for _, selector := range promSelector.FindAllStringSubmatch(promGrouping.ReplaceAllString(expr, " "), -1) {
		if selector[2] == "(" { // a function
			continue
		}
		labels, there := e[selector[1]]
		if known = append(known, labels...); !there {
			unknown = append(unknown, selector[1])
		}
		unknown = append(unknown, notAmong(labels, selector[2])...)
	}
	for _, used := range append(promGrouping.FindAllStringSubmatch(expr, -1), promShown.FindAllStringSubmatch(q.Legend+q.Annotations.Summary, -1)...) {
		unknown = append(unknown, notAmong(known, used[1])...)
	}
	return unknown
}

func notAmong(labels []string, text string) []string {
	return slices.DeleteFunc(promName.FindAllString(text, -1), func(name string) bool { return slices.Contains(labels, name) })
}

func TestAlertsAndPanelsUseWhatAServerExports(t *testing.T) {
	t.Parallel()
	d, outside := must(rig.NewDeployment(t.Context(), sharedStack))(t), newInternet(t)
	process := startProcess(t, d.EnvWithReporting(), "serve", "all")
	e := newEstate(t, d, outside, client.Addresses{Default: process.Address})
	e.settle()
	shows := func(series, want string) {
		t.Helper()
		becomes(t, series, func() string { return metric(t, process.MetricsURL, "tallyport_"+series) }, want)
	}
	for _, series := range []string{"transfer_stuck", "inventory_shortfall_units", "reconciliation_breaker_tripped"} {
		shows(series, "0")
	}

	must(e.voyage.UpdateEta(e.ctx, &tr.UpdateEtaRequest{RequestId: "late", TransferId: e.voyage.id, Eta: timestamppb.New(time.Now()), Reason: "it is due"}))(t)
	e.books.shop = e.on(&inv.Channel{Id: d.Name}) // the channel is in workflows' ids
	e.books.policy(&rec.Policy{BreakerTripped: true, GracePeriod: durationpb.New(0)})
	ok(t, e.books.reserve("oversold", lines{"CUP": 3}, confirmed, acceptShortfall))

	shows("transfer_stuck", "1")
	shows("inventory_shortfall_units", "3")
	shows("reconciliation_breaker_tripped", "1")
	shows(`reconciliation_open_findings{kind="shortfall"}`, "1")
	shows(`database_up{database="dispatch"}`, "1")
	shows(`temporal_up{task_queue="`+d.Name+`-transfer"}`, "1")
	eventually(t, "the feed is read to its head", func() bool {
		head := strconv.FormatInt(e.head(), 10)
		return metric(t, process.MetricsURL, `tallyport_feed_head{feed="inventory"}`) == head &&
			metric(t, process.MetricsURL, `tallyport_feed_cursor{consumer="channel_sync",feed="inventory"}`) == head
	})
	// A gauge is left out of a scrape that its database is too slow for, so scrapes add up.
	all, queries := exported{}, append(alertRules(t), panelQueries(t)...)
	becomes(t, "unknown metrics and labels", func() string {
		maps.Copy(all, scrape(t, process.MetricsURL))
		var unknown []string
		for _, q := range queries {
			unknown = append(unknown, all.lacks(q)...)
		}
		return strings.Join(unknown, " ")
	}, "")
	equal(t, "the faults of a wrong query", all.lacks(promQuery{
		Expr: `sum by (shop) (rate(tallyport_calls[5m])) / max(tallyport_feed_head{topic="a"} offset 2m)`, Legend: "{{stage}}",
	}), []string{"tallyport_calls", "topic", "shop", "stage"})
}

func TestEveryAlertHasItsRunbook(t *testing.T) {
	for _, rule := range alertRules(t) {
		page, anchor, _ := strings.Cut(rule.Annotations.Runbook, "#")
		contains(t, strings.ToLower(checkedIn(t, page)), "\n### "+strings.ReplaceAll(anchor, "-", " ")+"\n")
	}
}
