package api

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/follow"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
	"github.com/tallyport/tallyport/services/reporting/internal/stream"
)

// writtenCopy is a copy whose rows a test writes itself, in place of the follower. It is in USD and Los Angeles time.
type writtenCopy struct {
	*testing.T
	server *Server
	db     *pgx.Conn
}

func openCopy(t *testing.T, url string) writtenCopy {
	t.Helper()
	opened, err := store.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(opened.Close)
	follower := follow.New(follow.Config{Store: opened, Settings: books.Settings{Currency: "USD"}}) // which is not run
	c := writtenCopy{T: t, server: &Server{Store: opened, Follower: follower, Reports: stream.NewLimiter()}, db: connect(t, url)}
	c.exec("SET search_path = reporting; SET TimeZone = 'Asia/Tokyo'") // on which nothing may depend
	c.exec("UPDATE progress SET stage = 'following', currency = 'USD', time_zone = 'America/Los_Angeles', read_through = now()")
	return c
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func (c writtenCopy) run(name string, test func(writtenCopy)) {
	c.Run(name, func(t *testing.T) { test(writtenCopy{t, c.server, c.db}) })
}

func (c writtenCopy) exec(sql string, args ...any) {
	c.Helper()
	_, err := c.db.Exec(c.Context(), sql, args...)
	if err != nil {
		c.Fatalf("%s: %v", sql, err)
	}
}

// moment reads a time in UTC, such as "2025-03-09T08:00", or noon in Los Angeles for a date alone.
func moment(text string) time.Time {
	if len(text) == len(time.DateOnly) {
		text += "T20:00"
	}
	at, err := time.Parse("2006-01-02T15:04", text)
	if err != nil {
		panic(err)
	}
	return at
}

func stampOf(text string) *timestamppb.Timestamp { return timestamppb.New(moment(text)) }

func instant(text string) string { return moment(text).Format(time.RFC3339) }

// post takes lines of "time warehouse state kind units/uncosted/value/partial channel". The channel and the partial
// may be left out, and the time may be "occurred>booked".
func (c writtenCopy) post(sku string, lines ...string) {
	c.Helper()
	for _, line := range lines {
		words := append(strings.Fields(line), "")
		times := strings.Split(words[0], ">")
		goods := strings.Split(words[4]+"/0", "/")
		c.exec(`INSERT INTO postings (occurred_at, booked_at, sku, warehouse_id, state, kind, units, uncosted, value, partial, channel_id, order_id, document_kind, document_id)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, '', '', '')`,
			moment(times[0]), moment(times[len(times)-1]), sku, words[1], words[2], words[3], goods[0], goods[1], goods[2], goods[3], words[5])
	}
}

// enter takes lines of "time warehouse cause quantity from to lot". The lot may be left out, and the time may be "occurred>booked".
func (c writtenCopy) enter(sku string, lines ...string) {
	c.Helper()
	for _, line := range lines {
		words := append(strings.Fields(line), "")
		times := strings.Split(words[0], ">")
		c.exec(`INSERT INTO entries (id, occurred_at, booked_at, record_time, sku, from_warehouse_id, to_warehouse_id, cause, quantity, from_bucket, to_bucket, lot,
				affects_cost, lot_assumed, ahead_of_receipt, channel_id, order_id, allotment_id, transfer_id, purchase_order_id, kit_sku, caller, request_id, reason)
			SELECT count(*) + 1, $1, $2, $2, $3, $4, $4, $5, $6, $7, $8, $9, true, false, false, '', '', '', '', '', '', '', '', '' FROM entries`,
			moment(times[0]), moment(times[len(times)-1]), sku, words[1], words[2], words[3], words[4], words[5], words[6])
	}
}

// view returns a query's rows as lines of words, with "?" for NULL.
func (c writtenCopy) view(sql string) []string {
	c.Helper()
	rows, _ := c.db.Query(c.Context(), "SELECT (SELECT string_agg(coalesce(value, '?'), ' ') FROM json_each_text(to_json(r))) FROM ("+sql+") AS r")
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		c.Fatalf("%s: %v", sql, err)
	}
	return lines
}

func (c writtenCopy) want(what string, got []string, want ...string) {
	c.Helper()
	diff := cmp.Diff(want, got, cmpopts.EquateEmpty())
	if diff != "" {
		c.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// wantBoth checks that a call and a query of the views give the same lines.
func (c writtenCopy) wantBoth(called []string, sql string, want ...string) {
	c.Helper()
	c.want("the call", called, want...)
	c.want("the view", c.view(sql), want...)
}

// recording is a stream that keeps what is sent to it.
type recording[Response any] struct {
	grpc.ServerStream
	ctx       context.Context
	responses []*Response
}

func (r *recording[Response]) Context() context.Context { return r.ctx }

func (r *recording[Response]) Send(response *Response) error {
	r.responses = append(r.responses, response)
	return nil
}

func call[Request, Response any](c writtenCopy, method func(Request, grpc.ServerStreamingServer[Response]) error, request Request) ([]*Response, error) {
	out := &recording[Response]{ctx: c.Context()}
	err := method(request, out)
	return out.responses, err
}

// lines calls for a report, and words each row as view would.
func lines[Request, Response, Row any](c writtenCopy, method func(Request, grpc.ServerStreamingServer[Response]) error, request Request, fields func(Row) []any) (all []string) {
	c.Helper()
	responses, err := call(c, method, request)
	if err != nil {
		c.Fatal(err)
	}
	for _, response := range responses {
		for _, row := range any(response).(interface{ GetRows() []Row }).GetRows() {
			all = append(all, word(fields(row)))
		}
	}
	return all
}

func word(field any) string {
	switch field := field.(type) {
	case []any:
		var words []string
		for _, each := range field {
			words = append(words, word(each))
		}
		return strings.Join(words, " ")
	case *reportingv1.Figure:
		return word([]any{field.GetUnits(), field.GetUncosted(), field.GetValue()})
	case *commonv1.Money:
		if field == nil {
			return "?"
		}
		return strings.TrimSuffix(money.Of(field).String(), " USD")
	case *int32:
		if field == nil {
			return "?"
		}
		return strconv.Itoa(int(*field))
	default:
		if field == "" {
			return "?"
		}
		return fmt.Sprint(field)
	}
}
