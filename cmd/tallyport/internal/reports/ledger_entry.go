package reports

import (
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/enum"
)

var (
	buckets = enum.Map[string, inventoryv1.Bucket]()
	causes  = enum.Map[string, inventoryv1.Cause]()
)

// entry is a LedgerEntry that takes one allocation to decode, where the message takes fifteen.
type entry struct {
	id, quantity                                       int64
	sku, lot, cause, kit                               string
	from, to                                           place
	channel, order, allotment, transfer, purchaseOrder string
	caller, requestID, reason                          string
	occurredAt, recordTime                             time.Time
	lotAssumed, aheadOfReceipt                         bool

	garbled bool
}

type place struct{ warehouse, bucket string }

// decode overwrites the entry. The numbers are those of LedgerEntry's fields.
func (e *entry) decode(wire []byte) (*entry, error) {
	*e = entry{}
	all, field := string(wire), scan(wire, &e.garbled)
	for field.next() {
		text := all[field.start:field.at]
		switch field.number {
		case 1:
			e.id = int64(field.bits)
		case 2:
			e.sku = text
		case 3:
			e.quantity = int64(field.bits)
		case 4:
			e.from = decodePlace(field.inner(), all)
		case 5:
			e.to = decodePlace(field.inner(), all)
		case 6:
			e.cause = causes.Name(inventoryv1.Cause(field.bits))
		case 7:
			e.channel, e.order = decodeOrder(field.inner(), all)
		case 8:
			e.allotment = text
		case 9:
			e.caller = text
		case 10:
			e.requestID = text
		case 11:
			e.reason = text
		case 12:
			e.occurredAt = field.time()
		case 13:
			e.recordTime = field.time()
		case 14:
			e.transfer = text
		case 15:
			e.purchaseOrder = text
		case 16:
			e.lot = text
		case 17:
			e.lotAssumed = field.bits != 0
		case 18:
			e.kit = text
		case 19:
			e.aheadOfReceipt = field.bits != 0
		}
	}
	if e.garbled {
		return nil, errGarbled
	}
	return e, nil
}

func decodePlace(field scanner, all string) (p place) {
	for field.next() {
		switch field.number {
		case 1:
			p.warehouse = all[field.start:field.at]
		case 2:
			p.bucket = buckets.Name(inventoryv1.Bucket(field.bits))
		}
	}
	return p
}

func decodeOrder(field scanner, all string) (channel, order string) {
	for field.next() {
		switch field.number {
		case 1:
			channel = all[field.start:field.at]
		case 2:
			order = all[field.start:field.at]
		}
	}
	return channel, order
}
