package store

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
)

func openingCosts(from, count int) (costs []cost.Opening) {
	price := money.Price{Money: money.Money{Amount: 400, Currency: "USD"}}
	for i := range count {
		costs = append(costs, cost.Opening{Row: cost.Row{Warehouse: "east", SKU: sku.Master(fmt.Sprint("SKU-", from+i))}, Price: price})
	}
	return costs
}

func TestPagesOfLargeCostRecordsFitAMessageAndLeaveNoneOut(t *testing.T) {
	s := newStore(t)
	large := &transferv1.CostRecord{Caller: strings.Repeat("x", page.MaxBytes/3)}
	var batch pgx.Batch
	check(t, queueRecords(&batch, "", large, large, large, large, large))
	check(t, s.db.Keyed.SendBatch(t.Context(), &batch).Close())

	var pages [][]int64
	for after := int64(0); after < 5; {
		listed, err := s.CostRecords(t.Context(), after, 1000, false)
		check(t, err)
		if len(listed.Records) == 0 || proto.Size(&transferv1.ListCostRecordsResponse{Records: listed.Records}) > page.MaxBytes {
			t.Fatalf("the page after %d has %d records", after, len(listed.Records))
		}
		var sequences []int64
		for _, record := range listed.Records {
			after = record.GetSequence()
			sequences = append(sequences, after)
		}
		pages = append(pages, sequences)
	}
	if fmt.Sprint(pages) != "[[1 2] [3 4] [5]]" {
		t.Errorf("got the pages %v", pages)
	}
}

func TestAReplicaWithAnotherCurrencyRecordsNothingOnceOneIsInUse(t *testing.T) {
	s := newStore(t)
	other := *s
	other.currency = "EUR"
	check(t, other.CheckCurrency(t.Context()))
	_, err := s.RecordOpeningCosts(t.Context(), "", openingCosts(0, 2), false)
	check(t, err)

	_, err = other.RecordOpeningCosts(t.Context(), "", openingCosts(2, 2), false)
	if err == nil || !strings.Contains(err.Error(), "recorded under USD") {
		t.Errorf("got %v", err)
	}
	listed, err := other.CostRecords(t.Context(), 0, 10, false)
	if err != nil || listed.Currency != "USD" || listed.Head != 2 {
		t.Errorf("got %d records under %s, and %v", listed.Head, listed.Currency, err)
	}
}
