package blackbox

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/secret"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/test/internal/pki"
)

const webhookSecret = "whsec_dGVzdCBzZWNyZXQgb2YgMjQgYnl0ZXMh"

func jsonEvent(kind, order string, cents int) string {
	return fmt.Sprintf(`{"eventId":"%s","eventType":%[1]q,"bizId":%q,"skuId":"mug","quantity":1,"payAmount":%d,"occurTime":%d}`, kind, order, cents, time.Now().UnixMilli())
}

func (b *books) defaults(source string) {
	must(b.SetSource(b.ctx, &rec.SetSourceRequest{Source: &rec.Source{Id: source, DefaultChannelId: b.channel, DefaultCurrency: "USD"}}))(b.t)
}

// The broker is franz-go's simulation of Kafka.
func TestATopicsWatermarkIsThatOfItsSlowestPartition(t *testing.T) {
	b := newShop(t, stock{"MUG": 9}).books()
	files := must(must(pki.New(t.TempDir()))(t).Issue("broker"))(t)
	cluster := must(kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(2, "orders"), kfake.EnableSASL(),
		kfake.Superuser("SCRAM-SHA-256", "ada", "secret"), kfake.TLS(must(secret.TLS{Cert: files.Cert, Key: files.Key}.Server())(t))))(t)
	t.Cleanup(cluster.Close)
	var outside reconciliation.Outside
	outside.Kafka.Brokers, outside.Kafka.Topics, outside.Kafka.Group = cluster.ListenAddrs(), []string{"orders"}, "tallyport"
	outside.Kafka.CA, outside.Kafka.User, outside.Kafka.Password, outside.Kafka.Mechanism = files.CA, "ada", "secret", "scram-sha-256"
	b = b.start(outside)
	b.defaults("orders")
	producer := must(kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.DialTLSConfig(must(files.Client())(t)), kgo.SASL(scram.Auth{User: "ada", Pass: "secret"}.AsSha256Mechanism())))(t)
	defer producer.Close()
	send := func(partition int32, messages ...string) {
		for _, message := range messages {
			ok(t, producer.ProduceSync(b.ctx, &kgo.Record{Topic: "orders", Partition: partition, Value: []byte(message)}).FirstErr())
		}
	}
	watermark := fmt.Sprintf(`{"watermark":%d}`, time.Now().Add(time.Minute).UnixMilli())
	ok(t, b.reserve("short", lines{"MUG": 1}))

	send(0, "not JSON\xff\x00", `{"bizId":7}`, jsonEvent("ORDER_PAID", "stray", 5), watermark, jsonEvent("ORDER_CREATED", "short", 1499), jsonEvent("ORDER_PAID", "short", 1400))
	b.awaitFindings("AMOUNT_MISMATCH short")
	letters := must(b.ListDeadLetters(b.ctx, &rec.ListDeadLettersRequest{}))(t).GetDeadLetters()
	contains(t, letters[0].GetCause()+letters[1].GetCause(), "not a JSON object", "bizId: cannot be the number")
	equal(t, "watermark", must(b.ListSources(b.ctx, &rec.ListSourcesRequest{}))(t).GetSources()[0].GetWatermark(), nil)

	send(1, watermark)
	b.awaitFindings("AMOUNT_MISMATCH short, PAYMENT_WITHOUT_ORDER stray")

	send(1, `{"eventId":"r","eventType":"REFUNDED","bizId":"short","payAmount":14.99}`)
	b.awaitFindings("AMOUNT_MISMATCH short, PAYMENT_UNREADABLE short, PAYMENT_WITHOUT_ORDER stray")
}

func TestThePaymentWebhookTakesOnlyWhatIsSigned(t *testing.T) {
	b := newShop(t, nil).books()
	process := startProcess(t, append(b.deployment.Env(), "TALLYPORT_PAYMENT_WEBHOOK_SECRET="+webhookSecret), "serve", "reconciliation", "--payment-webhook-listen", anyPort,
		"--inventory-address", b.node.address, "--sku-mapping-address", b.mapping.address, "--transfer-address", b.node.address)
	b = b.at(process.Address)
	b.defaults("psp")
	b.ingest(b.event(created, "x", func(e *rec.OrderEvent) { e.PlatformFulfilled = true }))
	var listening []string
	eventually(t, "it listens", func() bool {
		listening = regexp.MustCompile(`callbacks","address":"([^"]+)`).FindStringSubmatch(process.Output())
		return listening != nil
	})
	post := func(body, signed string, at time.Time) string {
		request := must(http.NewRequestWithContext(b.ctx, http.MethodPost, "http://"+listening[1]+"/payments/psp", strings.NewReader(body)))(t)
		request.Close = true
		request.Header.Set("Webhook-Id", "1")
		request.Header.Set("Webhook-Timestamp", fmt.Sprint(at.Unix()))
		request.Header.Set("Webhook-Signature", must(must(standardwebhooks.NewWebhook(webhookSecret))(t).Sign("1", at, []byte(signed)))(t))
		response, err := http.DefaultClient.Do(request)
		ok(t, err)
		defer response.Body.Close()
		return fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body))(t))
	}
	payment, order := jsonEvent("ORDER_PAID", "x", 1), jsonEvent("ORDER_CREATED", "y", 1)

	contains(t, post(payment, "something else", time.Now()), "401")
	contains(t, post(payment, payment, time.Now().Add(-time.Hour)), "401")
	contains(t, post(order, order, time.Now()), "200", "takes only ORDER_PAID")
	equal(t, "findings", b.findings(0), "")
	contains(t, post(payment, payment, time.Now()), "200", "accepted")
	equal(t, "findings", b.findings(0), "AMOUNT_MISMATCH x")
	cutOff := `{"bizId":"z","payAm`
	contains(t, post(cutOff, cutOff, time.Now()), "200", "rejections")
	equal(t, "findings", b.findings(0), "AMOUNT_MISMATCH x, PAYMENT_UNREADABLE z")
}

func TestAStormOfFindingsIsOneMessage(t *testing.T) {
	t.Parallel()
	for format, want := range map[string][]string{
		"json":     {`"findings":{"AMOUNT_MISMATCH":40}`},
		"dingtalk": {`"msgtype":"text"`, "Findings of AMOUNT_MISMATCH: 40", "sign=", "token=t"},
		"slack":    {`"text":"Tallyport`, `\u0026lt;!channel\u0026gt;`},
	} {
		t.Run(format, func(t *testing.T) {
			b, messages := newShop(t, nil).books(), make(chan string, 100)
			var refused bool
			receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if signer, _ := standardwebhooks.NewWebhook(webhookSecret); !refused || (format == "json" && signer.Verify(body, r.Header) != nil) {
					refused = true
					w.WriteHeader(map[bool]int{true: http.StatusOK, false: http.StatusBadGateway}[format == "dingtalk"])
					_, _ = io.WriteString(w, `{"errcode":130101}`)
					return
				}
				messages <- string(bytes.Join([][]byte{body, []byte(r.URL.RawQuery)}, nil))
				_, _ = io.WriteString(w, `{"errcode":0}`)
			}))
			t.Cleanup(receiver.Close)
			var outside reconciliation.Outside
			outside.Notify.URL, outside.Notify.Format, outside.Notify.Secret, outside.Notify.Interval = receiver.URL+"?token=t", format, webhookSecret, 500*time.Millisecond
			b = b.start(outside)
			var events []*rec.OrderEvent
			for n := range 40 {
				events = append(events, b.event(created, fmt.Sprint("<!channel>", n)), b.event(paid, fmt.Sprint("<!channel>", n), amount(1)))
			}

			b.ingest(events...)

			eventually(t, "a message has come", func() bool { return len(messages) > 0 })
			contains(t, <-messages, want...)
		})
	}
}
