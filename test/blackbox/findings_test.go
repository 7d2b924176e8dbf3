package blackbox

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"google.golang.org/protobuf/types/known/durationpb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func TestHealthyOrdersRaiseNothingHoweverTheirEventsCome(t *testing.T) {
	b := newBooks(t, stock{"MUG": 9, "CUP": 9})
	ago := func(d time.Duration) func(*rec.OrderEvent) { return occurred(time.Now().Add(-d)) }
	for _, order := range []string{"two routes", "midnight", "late paid"} {
		ok(t, b.reserve(order, lines{"MUG": 1}, confirmed))
	}
	b.ingest(b.event(created, "two routes"), b.event(paid, "two routes", reference("p1")))
	must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: "webhook", Events: []*rec.OrderEvent{b.event(paid, "two routes", reference("p1"))}}))(t)

	midnight := time.Now().Truncate(24*time.Hour).AddDate(0, 0, -1)
	b.ingest(b.event(paid, "midnight", occurred(midnight.Add(3*time.Second))), b.event(created, "midnight", occurred(midnight.Add(-time.Second))))

	ok(t, b.release("late paid", nil))
	payment := b.event(paid, "late paid", ago(3*time.Hour))
	b.ingest(b.event(created, "late paid", ago(4*time.Hour)), payment, b.event(refunded, "late paid", ago(2*time.Hour)), b.event(cancelled, "late paid", ago(time.Hour)))
	equal(t, "repeats", b.ingest(payment).GetRepeated(), 1)

	b.list("SET", parts{"MUG": 1, "CUP": 2})
	ok(t, b.reserve("kit", lines{"MUG": 1, "CUP": 2}, confirmed))
	b.ingest(b.event(created, "kit", func(e *rec.OrderEvent) {
		e.Item, e.CashOnDelivery = &rec.OrderEvent_ListingSku{ListingSku: "SET"}, true
	}))
	b.ingest(b.event(created, "fba", func(e *rec.OrderEvent) { e.PlatformFulfilled = true }), b.event(paid, "fba"))
	ok(t, b.on(&inv.Channel{Id: "no events"}).reserve("quiet", lines{"MUG": 1}, confirmed))

	// This one shows when every deadline has passed.
	b.ingest(b.event(created, "last", func(e *rec.OrderEvent) { e.Amount = nil }))
	b.declare(time.Hour)
	must(b.SetSource(b.ctx, &rec.SetSourceRequest{Source: &rec.Source{Id: "webhook", Retired: true}}))(t)
	b.awaitFindings("ORDER_WITHOUT_RESERVATION last")
	equal(t, "findings ever", b.findings(0), "ORDER_WITHOUT_RESERVATION last")
}

func TestAContradictionIsAFindingAtOnceAndOnlyOnce(t *testing.T) {
	b := newBooks(t, stock{"MUG": 9})
	ok(t, b.reserve("units", lines{"MUG": 2}, confirmed))
	must(b.SetPrice(b.ctx, &rec.SetPriceRequest{ChannelId: b.channel, Item: &rec.SetPriceRequest_Sku{Sku: "mug"}, Price: &commonv1.Money{Amount: price, Currency: "USD"}}))(t)
	events := []*rec.OrderEvent{b.event(created, "units"), b.event(created, "short"), b.event(paid, "short", amount(1400)), b.event(created, "cheap", amount(99))}

	b.ingest(events...)
	b.ingest(events...)

	equal(t, "findings", b.findings(0), "AMOUNT_MISMATCH short, PRICE_MISMATCH cheap, QUANTITY_MISMATCH units")
	units := must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{Kind: rec.FindingKind_FINDING_KIND_QUANTITY_MISMATCH}))(t).GetFindings()[0]
	equal(t, "evidence", units.GetEvidence()["sku MUG"], "1 ordered, 2 reserved")
	contains(t, units.GetEvidence()["event orders/"+events[0].GetEventId()], "order_created 1 x MUG 14.99 USD")

	must(b.DismissFinding(b.ctx, &rec.DismissFindingRequest{FindingId: units.GetId(), Reason: "a gift"}))(t)
	b.ingest(b.event(paid, "short", amount(99)), b.event(paid, "units"))
	equal(t, "resolved", b.findings(rec.FindingState_FINDING_STATE_RESOLVED), "AMOUNT_MISMATCH short")
	equal(t, "dismissed", b.findings(rec.FindingState_FINDING_STATE_DISMISSED), "QUANTITY_MISMATCH units")
	stream := must(b.WatchEvents(t.Context(), &rec.WatchEventsRequest{AfterSequence: 4}))(t)
	equal(t, "last event", must(stream.Recv())(t).GetEvent().GetFindingChanged().GetState(), rec.FindingState_FINDING_STATE_RESOLVED)
}

func TestAnAbsenceWaitsForTheWatermarkAndALateEventEndsIt(t *testing.T) {
	b := newBooks(t, stock{"MUG": 9})
	b.sell("first")
	ok(t, b.reserve("a", lines{"MUG": 2}, confirmed))
	ok(t, b.reserve("b", lines{"MUG": 1}, confirmed))
	ok(t, b.reserve("unpaid", lines{"MUG": 1}, confirmed))
	b.ingest(b.event(created, "unpaid"))
	must(b.SetSource(b.ctx, &rec.SetSourceRequest{Source: &rec.Source{Id: "orders", SilentAfter: durationpb.New(6 * time.Second)}}))(t)
	b.awaitFindings("SOURCE_SILENT")

	b.declare(time.Minute)
	absent := func() string {
		return strings.TrimSuffix(strings.ReplaceAll(b.findings(rec.FindingState_FINDING_STATE_OPEN), "SKU_MINUTE_MISMATCH", ""), ", ")
	}
	must(b.SetSource(b.ctx, &rec.SetSourceRequest{Source: &rec.Source{Id: "orders"}, UpdateMask: maskOf("silent_after")}))(t)
	becomes(t, "findings", absent, "RESERVATION_WITHOUT_ORDER a, RESERVATION_WITHOUT_ORDER b")

	b.ingest(b.event(created, "a", quantity(2)), b.event(paid, "a"), b.event(created, "b"), b.event(paid, "b"))
	b.declare(time.Hour)
	b.awaitFindings("PAYMENT_MISSING unpaid")
}

func TestSeveralOrdersOfAMinuteThatDifferAreSummed(t *testing.T) {
	b := newBooks(t, stock{"MUG": 9})
	minute := occurred(time.Now().Add(-time.Second))
	for _, order := range []string{"a", "b"} {
		ok(t, b.reserve(order, lines{"MUG": 3}, confirmed))
		b.ingest(b.event(created, order, minute))
	}

	b.awaitFindings("QUANTITY_MISMATCH a, QUANTITY_MISMATCH b, SKU_MINUTE_MISMATCH")
	sum := must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{Kind: rec.FindingKind_FINDING_KIND_SKU_MINUTE_MISMATCH}))(t).GetFindings()[0]
	contains(t, sum.GetSummary(), "asked for 2 of MUG, and 6 were deducted")
}

func TestAMalformedEventBlocksNothing(t *testing.T) {
	b := newBooks(t, nil)
	answer := b.ingest(
		b.event(created, ""), b.event(paid, "x", amount(0)), b.event(created, "x", func(e *rec.OrderEvent) { e.Currency = "" }),
		b.event(created, "x", occurred(time.Now().Add(time.Hour))), b.event(created, "x\x00"), b.event(created, "good"))

	equal(t, "accepted", answer.GetAccepted(), 1)
	letters := must(b.ListDeadLetters(b.ctx, &rec.ListDeadLettersRequest{SourceId: "orders"}))(t).GetDeadLetters()
	for i, field := range []string{"order_id", "amount", "currency", "occur_time", "order_id"} {
		contains(t, answer.GetRejections()[i].GetCause(), field)
		contains(t, letters[i].GetCause()+letters[i].GetPayload(), field, "EVENT_TYPE_ORDER")
	}
}

func TestTheNightlyChecksFindWhatHasDrifted(t *testing.T) {
	b := newShop(t, stock{"MUG": 9}).books().withTransfers().start(reconciliation.Outside{})
	ok(t, b.adjust("MUG@cn", 9))
	ok(t, b.voyage.create(lines{"MUG": 4}))
	check := func() { must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t) }
	check()
	equal(t, "findings", b.findings(0), "")

	db := b.database()
	db.exec("UPDATE stock SET physical = 8 WHERE warehouse_id = 'east'")
	db.exec(`UPDATE transfer.transfers SET lines = '[{"sku":"MUG","underway":3}]'`)
	eventually(t, "the schedule is there", func() bool {
		return strings.Contains(b.voyage.temporal("schedule", "list"), b.deployment.Name+"-reconciliation-checks")
	})
	b.voyage.temporal("schedule", "trigger", "--schedule-id", b.deployment.Name+"-reconciliation-checks")
	becomes(t, "findings", func() string {
		return strings.TrimPrefix(b.findings(rec.FindingState_FINDING_STATE_OPEN), "GATE_MISMATCH, ")
	}, "LEDGER_MISMATCH, TRANSIT_MISMATCH")
	db.exec("UPDATE stock SET physical = 9 WHERE warehouse_id = 'east'")
	db.exec(`UPDATE transfer.transfers SET lines = '[{"sku":"MUG","underway":4}]'`)
	becomes(t, "findings", func() string { check(); return b.findings(rec.FindingState_FINDING_STATE_OPEN) }, "")

	cache := redis.NewClient(must(redis.ParseURL(b.deployment.RedisURL))(t))
	defer cache.Close()
	eventually(t, "a forged figure is found", func() bool {
		b.offered("MUG", false)
		for _, key := range must(cache.Keys(b.ctx, b.deployment.Name+"*east*MUG").Result())(t) {
			cache.HSet(b.ctx, key, "physical", 500)
		}
		check()
		return b.findings(rec.FindingState_FINDING_STATE_OPEN) == "GATE_MISMATCH"
	})
	equal(t, "offered", b.offered("MUG", false), 9)
	b.awaitTickets("NEEDS_REVIEW")

	ok(t, b.count("MUG@cn", 1))
	becomes(t, "the draft's flag", func() string { return fmt.Sprint(strings.Contains(fmt.Sprint(b.tickets("")), b.voyage.id)) }, "true")
}

func TestTheModelSaysWhenItHasTooLittleDataAndThenAsksForAReview(t *testing.T) {
	b := newBooks(t, stock{"MUG": 9})
	train := func() *rec.Model {
		return must(b.TrainModel(b.ctx, &rec.TrainModelRequest{ChannelId: b.channel}))(t).GetModel()
	}
	contains(t, train().GetStatus(), "too little data")

	// A day of about 100 orders a minute is put on record, and then none come.
	db := openDatabase(t, b.deployment.DatabaseURL, "reconciliation")
	db.exec(`INSERT INTO minutes (channel_id, minute, measured)
		SELECT $1, at, jsonb_build_object('start', at, 'orders', n, 'accepted', n, 'expected', 100, 'remaining', 9)
		FROM generate_series(5, 1500) AS ago, LATERAL (SELECT date_trunc('minute', now()) - ago * interval '1 minute', 90 + ago % 20) AS minute (at, n)`, b.channel)
	equal(t, "versions", []int64{train().GetVersion(), train().GetVersion()}, []int64{1, 2})
	db.exec("DELETE FROM minutes WHERE minute > now() - interval '4 minutes'")

	b.awaitTickets("NEEDS_REVIEW")
	contains(t, b.tickets("")[0].GetSummary(), "scores 0.", "traffic_vs_expected")
	equal(t, "features", len(must(b.ListMinutes(b.ctx, &rec.ListMinutesRequest{ChannelId: b.channel, PageSize: 1}))(t).GetMinutes()[0].GetFeatures()), 12)
	ok(t, b.approve(""))
	equal(t, "ordinary minutes, without the confirmed one", train().GetMinutes(), 1496)
}

func TestTheForestMatchesThePublishedFigures(t *testing.T) {
	t.Parallel()
	for name, published := range map[string]float64{"breastw": 0.99, "pima": 0.67, "ionosphere": 0.85, "satellite": 0.71, "shuttle": 1} {
		files, err := rig.PublicData("outliers/" + name + ".csv")
		if err != nil {
			t.Skip(err)
		}
		var auc float64
		must(fmt.Sscanf(tallyport(t, "model", "evaluate", files[0]).succeeded(t), "auc=%f", &auc))(t)
		if math.Abs(auc-published) > 0.02 {
			t.Errorf("%s: %.3f, and the paper has %.2f", name, auc, published)
		}
	}
}

func TestLabelledDataReadsAlikeHoweverItIsSaved(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat("1,2,0\n2,1,0\n", 20) + "90,80,1\n"
	saved := "\ufeffa;b;label;\r" + strings.NewReplacer(",", ";", "\n", ";\r \r").Replace(rows)
	equal(t, "output", tallyport(t, "model", "evaluate", file(t, saved)).succeeded(t), "auc=1.000")
	tallyport(t, "model", "evaluate", file(t, rows+"1,0\n")).failed(t, "line 42 has 2 cells")
}

func TestAWatermarkAheadOfTheClockCanBeTakenBack(t *testing.T) {
	b := newBooks(t, nil)
	ahead := func() time.Duration {
		return time.Until(must(b.ListSources(b.ctx, &rec.ListSourcesRequest{}))(t).GetSources()[0].GetWatermark().AsTime()).Round(time.Hour)
	}
	b.declare(8 * time.Hour)
	b.ingest(b.event(created, "x"))
	equal(t, "after an event", ahead(), 8*time.Hour)

	b.declare(-3 * time.Hour)
	equal(t, "after an earlier watermark", ahead(), 0)
}
