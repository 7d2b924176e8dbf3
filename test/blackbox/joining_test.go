package blackbox

import (
	"fmt"
	"strconv"
	"testing"

	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func TestJoinedCallsAreAnsweredLimitedAndCountedAsPlainOnes(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, "all", "--rate-limits", "operator=1")
	admin := g.shop(access.Admin, nil)
	admin.open(stock{"MUG": 100, "CUP": 1000})
	admin.list("pair", parts{"CUP": 2})
	calls := func(method, code string) int {
		series := fmt.Sprintf(`tallyport_call_duration_seconds_count{code="%s",method="/tallyport.inventory.v1.InventoryService/%s"}`, code, method)
		n, _ := strconv.Atoi(metric(t, g.process.MetricsURL, series)) // none yet is 0
		return n
	}

	// One client places good and bad orders at once. Each bad one is then placed again, alone.
	platform := g.shop(access.OrderPlatform, access.Scope{access.ByChannel: {"shop"}})
	kinds := []func(id string) *inv.ReserveRequest{
		func(id string) *inv.ReserveRequest { return platform.request(id, lines{"MUG": 2}) },
		func(id string) *inv.ReserveRequest { return platform.request(id, lines{"*pair": 1}) },
		func(id string) *inv.ReserveRequest { return platform.request(id, lines{"*unknown": 1}) },
		func(id string) *inv.ReserveRequest { return platform.request(id, lines{"MUG": -1}) },
		func(id string) *inv.ReserveRequest {
			return &inv.ReserveRequest{ChannelId: "other", OrderId: id, Lines: lines{"MUG": 1}.order()}
		},
	}
	const each = 80
	errs := make([]error, each*len(kinds))
	place := func(i int) error { return errOf(platform.Reserve(t.Context(), kinds[i%len(kinds)](fmt.Sprint(i)))) }
	got := atOnce(len(errs), func(i int) error {
		errs[i] = place(i)
		return errs[i]
	})

	equal(t, "outcomes", got, map[string]int{
		"OK": 50 + each, "INSUFFICIENT_STOCK": each - 50, "LISTING_NOT_MAPPED": each, "INVALID_ARGUMENT": each, "PERMISSION_DENIED": each,
	})
	admin.wantStock("MUG", "100/100/0")
	admin.wantStock("CUP", "1000/160/840")
	if calls("BatchReserve", "OK") == 0 {
		t.Fatal("no calls were joined")
	}
	counted := []int{calls("Reserve", "OK"), calls("Reserve", "FailedPrecondition"), calls("Reserve", "InvalidArgument"), calls("Reserve", "PermissionDenied")}
	equal(t, "calls in the metrics", counted, []int{50 + each, each - 50 + each, each, each})
	var traffic [3]int64
	for _, minute := range must(admin.GetTrafficStats(t.Context(), &inv.GetTrafficStatsRequest{ChannelId: "shop"}))(t).GetStats() {
		traffic = [3]int64{traffic[0] + minute.GetAccepted(), traffic[1] + minute.GetSoldOut(), traffic[2] + minute.GetRefused() + minute.GetFailed()}
	}
	equal(t, "accepted, sold out and refused", traffic, [3]int64{50 + each, each - 50, each})
	for i, err := range errs {
		if err != nil {
			equal(t, "the refusal alone", status.Convert(place(i)).Proto(), status.Convert(err).Proto())
		}
	}

	// An order for a row that someone has locked is handed back, and its neighbour is taken.
	release := admin.database().hold("SELECT FROM stock WHERE sku = 'MUG' FOR UPDATE")
	mixed := &inv.BatchReserveRequest{Joined: true, SkipLocked: true, Requests: []*inv.ReserveRequest{
		platform.request("locked", lines{"MUG": 1}, acceptShortfall), platform.request("free", lines{"CUP": 1}),
	}}
	answers := must(platform.BatchReserve(t.Context(), mixed))(t).GetResults()
	release()
	equal(t, "handed back", answers[0].GetSendAlone(), true)
	equal(t, "taken", answers[1].GetResponse().GetReservation().GetOrderId(), "free")

	// An operator may make two calls at once, whether they come in a batch or not.
	operator := g.shop(access.Operator, nil)
	batch := &inv.BatchReserveRequest{Joined: true}
	for i := range 500 {
		batch.Requests = append(batch.Requests, operator.request(fmt.Sprint("limited-", i), lines{"CUP": 1}))
	}
	results := must(operator.BatchReserve(t.Context(), batch))(t).GetResults()
	ok(t, client.ResultError(results[1].GetError()))
	wantReason(t, client.ResultError(results[499].GetError()), "RESOURCE_EXHAUSTED")
}
