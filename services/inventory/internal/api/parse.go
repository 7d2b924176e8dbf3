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
		lines[i] = stock.PartialLine{Item: item(fields, message, list, i), Quantity: message.GetQuantity(), Warehouse: stock.WarehouseID(message.GetWarehouseId())}
	}
	return stock.NormalisePartialLines(lines)
}
