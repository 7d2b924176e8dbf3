package api

import (
	"fmt"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// These interfaces are the fields that several generated messages share.
type (
	namesOrder interface {
		GetChannelId() string
		GetOrderId() string
	}
	namesRow interface {
		GetWarehouseId() string
		GetSku() string
	}
	namesItem interface {
		GetSku() string
		GetListingSku() string
	}
	namesTransfer interface {
		GetTransferId() string
		GetPurchaseOrderId() string
	}
	namesDeadline interface {
		GetTtl() *durationpb.Duration
		GetExpireTime() *timestamppb.Timestamp
	}
)

func orderKey(message namesOrder) stock.OrderKey {
	return stock.OrderKey{Channel: stock.ChannelID(message.GetChannelId()), ID: stock.OrderID(message.GetOrderId())}
}

func rowKey(fields *apierr.Fields, message namesRow) stock.RowKey {
	return stock.RowKey{Warehouse: stock.WarehouseID(message.GetWarehouseId()), SKU: fields.Master(message.GetSku(), "sku")}
}

// optionalTransfer is the transfer or the purchase order that a message names, if any.
func optionalTransfer(fields *apierr.Fields, message namesTransfer) stock.TransferID {
	if message.GetPurchaseOrderId() == "" {
		return stock.TransferID(message.GetTransferId())
	}
	if message.GetTransferId() != "" {
		fields.Fail("purchase_order_id", "must be empty with transfer_id")
	}
	return stock.PurchaseOrderID(message.GetPurchaseOrderId()).AsTransfer()
}

func transferID(fields *apierr.Fields, message namesTransfer) stock.TransferID {
	id := optionalTransfer(fields, message)
	if id == "" {
		fields.Fail("transfer_id", "must not be empty, unless purchase_order_id is given")
	}
	return id
}

func expiry(fields *apierr.Fields, message namesDeadline) stock.Expiry {
	return stock.Expiry{At: fields.Time(message.GetExpireTime(), "expire_time"), TTL: message.GetTtl().AsDuration()}
}

func item(fields *apierr.Fields, line namesItem, list string, i int) stock.Item {
	switch {
	case line.GetListingSku() != "":
		return stock.Item{Listing: fields.Listing(line.GetListingSku(), list+"[%d].listing_sku", i)}
	case line.GetSku() != "":
		return stock.Item{SKU: fields.Master(line.GetSku(), list+"[%d].sku", i)}
	default:
		fields.Fail(fmt.Sprintf("%s[%d].sku", list, i), "must not be empty, unless the line has a listing_sku")
		return stock.Item{}
	}
}

func orderLines(fields *apierr.Fields, messages []*inventoryv1.OrderLine) (stock.Lines, error) {
	lines := make([]stock.Line, len(messages))
	for i, message := range messages {
		lines[i] = stock.Line{Item: item(fields, message, "lines", i), Quantity: message.GetQuantity()}
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	return stock.MergeLines(lines)
}

func partialLines(fields *apierr.Fields, messages []*inventoryv1.PartialLine, list string) []stock.PartialLine {
	lines := make([]stock.PartialLine, len(messages))
	for i, message := range messages {
		lines[i] = stock.PartialLine{
			Item: item(fields, message, list, i), Quantity: message.GetQuantity(),
			Warehouse: stock.WarehouseID(message.GetWarehouseId()), Label: fields.Label(message, list+"[%d].", i),
		}
	}
	return stock.NormalisePartialLines(lines)
}
