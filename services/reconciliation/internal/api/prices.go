package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// namesPrice is the fields that several generated messages share.
type namesPrice interface {
	GetChannelId() string
	GetSku() string
	GetListingSku() string
	GetStartTime() *timestamppb.Timestamp
}

func priceKey(fields *apierr.Fields, message namesPrice) store.PriceKey {
	key := store.PriceKey{Channel: finding.ChannelID(message.GetChannelId()), From: fields.Time(message.GetStartTime(), "start_time")}
	if message.GetListingSku() != "" {
		key.Item.Listing = fields.Listing(message.GetListingSku(), "listing_sku")
	} else {
		key.Item.SKU = fields.Master(message.GetSku(), "sku")
	}
	return key
}

func priceMessage(p store.Price) *reconciliationv1.Price {
	message := &reconciliationv1.Price{
		ChannelId: string(p.Channel), Item: &reconciliationv1.Price_Sku{Sku: string(p.Item.SKU)},
		Price: p.Money.Proto(), StartTime: stamp.Proto(p.From), Etag: p.Revision.Etag(),
	}
	if p.Item.Listing != "" {
		message.Item = &reconciliationv1.Price_ListingSku{ListingSku: string(p.Item.Listing)}
	}
	return message
}

func (s *Server) SetPrice(ctx context.Context, req *reconciliationv1.SetPriceRequest) (*reconciliationv1.SetPriceResponse, error) {
	var fields apierr.Fields
	key := priceKey(&fields, req)
	fields.Currency(req.GetPrice().GetCurrency(), "price.currency")
	edit, err := mask.Read("", &reconciliationv1.Price{Price: req.GetPrice()}, req.GetUpdateMask())
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	price, err := s.Store.EditPrice(ctx, key, req.GetEtag(), func(current store.Price) (money.Money, error) {
		merged, err := edit.Apply(priceMessage(current))
		return money.Of(merged.GetPrice()), err
	})
	return &reconciliationv1.SetPriceResponse{Price: priceMessage(price)}, err
}

func (s *Server) GetPrice(ctx context.Context, req *reconciliationv1.GetPriceRequest) (*reconciliationv1.GetPriceResponse, error) {
	var fields apierr.Fields
	key := priceKey(&fields, req)
	if err := fields.Err(); err != nil {
		return nil, err
	}
	price, err := s.Store.Price(ctx, key)
	return &reconciliationv1.GetPriceResponse{Price: priceMessage(price)}, err
}
