package follow

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
)

const (
	costPage = 1000
	// fetchTimeout bounds the calls of one round.
	fetchTimeout = 15 * time.Second
	// closingTimeout is less than the time for which the store lets a transaction be idle.
	closingTimeout = 10 * time.Second

	inventoryName = "inventory"
	transferName  = "the transfer service"
)

// Ledger is the part of inventory's client that is followed.
type Ledger interface {
	ReadLedger(context.Context, *inventoryv1.ReadLedgerRequest, ...grpc.CallOption) (*inventoryv1.ReadLedgerResponse, error)
}

// Journal is the part of the transfer service's client that has the cost records.
type Journal interface {
	ListCostRecords(context.Context, *transferv1.ListCostRecordsRequest, ...grpc.CallOption) (*transferv1.ListCostRecordsResponse, error)
	RecordClosing(context.Context, *transferv1.RecordClosingRequest, ...grpc.CallOption) (*transferv1.RecordClosingResponse, error)
}

// Sources are the services that hold the facts.
type Sources struct {
	Inventory Ledger
	Transfer  Journal
}

// fetch returns what comes after a copy's cursors. The ledger is read first, so that its head's
// time holds for the cost records too, and no closing is missed that its entries lie beyond.
func (s Sources) fetch(ctx context.Context, p books.Progress, settings books.Settings, maxEntries int32) (books.Portion, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	ledger, err := s.Inventory.ReadLedger(ctx, &inventoryv1.ReadLedgerRequest{AfterId: p.LedgerID, PageSize: maxEntries})
	if err != nil {
		return books.Portion{}, Unreadable(inventoryName, err)
	}
	portion := books.Portion{LedgerRecordTime: stamp.Time(ledger.GetAfterRecordTime())}
	portion.Head.LedgerID, portion.Head.Time = ledger.GetHeadId(), stamp.Time(ledger.GetHeadTime())
	portion.Entries, err = postgres.Decode(ledger.GetEntries(), entryOf)
	if err != nil {
		return books.Portion{}, err
	}
	err = s.addCostRecords(ctx, &portion, p.CostSequence, settings)
	if err != nil {
		return books.Portion{}, err
	}
	portion.Closing, err = s.nextClosing(ctx, portion, p, settings)
	return portion, err
}

// addCostRecords begins with the one at the cursor, to see that it is still there.
func (s Sources) addCostRecords(ctx context.Context, portion *books.Portion, cursor int64, settings books.Settings) (err error) {
	request := &transferv1.ListCostRecordsRequest{AfterSequence: max(0, cursor-1), PageSize: costPage}
	portion.Records, portion.Head.CostSequence, err = s.listCostRecords(ctx, request, settings)
	if err != nil || len(portion.Records) == 0 || portion.Records[0].Sequence != cursor {
		return err
	}
	portion.CostRecordTime, portion.Records = portion.Records[0].RecordTime, portion.Records[1:]
	if len(portion.Records) == 0 && portion.Head.CostSequence > cursor { // that one filled the page
		request.AfterSequence = cursor
		portion.Records, portion.Head.CostSequence, err = s.listCostRecords(ctx, request, settings)
	}
	return err
}

// nextClosing is nil if the copy has applied them all. Its cost cursor never passes one that it has not.
func (s Sources) nextClosing(ctx context.Context, portion books.Portion, p books.Progress, settings books.Settings) (*books.Closing, error) {
	seen := p.CostSequence
	for _, record := range portion.Records {
		if record.Closing != nil && record.Sequence > p.Closing.Sequence {
			return record.Closing, nil
		}
		seen = record.Sequence
	}
	if seen >= portion.Head.CostSequence {
		return nil, nil
	}
	request := &transferv1.ListCostRecordsRequest{AfterSequence: max(seen, p.Closing.Sequence), PageSize: 1, ClosingsOnly: true}
	closings, _, err := s.listCostRecords(ctx, request, settings)
	if err != nil || len(closings) == 0 {
		return nil, err
	}
	return closings[0].Closing, nil
}

func (s Sources) listCostRecords(ctx context.Context, request *transferv1.ListCostRecordsRequest, settings books.Settings) (records []books.CostRecord, head int64, err error) {
	page, err := s.Transfer.ListCostRecords(ctx, request)
	if err != nil {
		return nil, 0, Unreadable(transferName, err)
	}
	err = settings.CheckCurrency(page.GetReportingCurrency())
	if err != nil {
		return nil, 0, err
	}
	records, err = postgres.Decode(page.GetRecords(), func(record *transferv1.CostRecord) (books.CostRecord, error) {
		return costRecordOf(record, settings.Currency)
	})
	return records, page.GetHeadSequence(), err
}

// recordClosing fails with errOvertaken unless last is the sequence of the latest closing.
func (s Sources) recordClosing(ctx context.Context, closing books.Closing, last int64) (sequence int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, closingTimeout)
	defer cancel()
	response, err := s.Transfer.RecordClosing(ctx, &transferv1.RecordClosingRequest{Closing: closingProto(closing), AfterSequence: last})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_STALE_VERSION {
		return 0, errOvertaken
	}
	if err != nil {
		return 0, apierr.Relay(transferName, err)
	}
	recorded := closingOf(response.GetRecord().GetClosing(), response.GetRecord().GetSequence())
	if recorded.Cursors != closing.Cursors { // the same months were closed from other figures
		return 0, errOvertaken
	}
	return recorded.Sequence, nil
}

// Unreadable is the error for a call to a source that has failed. It tells whoever waits for a report why.
func Unreadable(source string, err error) error {
	refusal, isRefusal := errors.AsType[*client.Error](err)
	if isRefusal {
		return &books.BehindError{Why: source + " cannot be read: " + refusal.Error(), Cause: err}
	}
	return &books.BehindError{Why: source + " cannot be reached", Cause: err}
}
