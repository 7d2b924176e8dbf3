package intake

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// jsonEvent is an event as Kafka and the webhook carry it. Times are in milliseconds.
type jsonEvent struct {
	EventID           string `json:"eventId"`
	EventType         string `json:"eventType"`
	ChannelID         string `json:"channelId"`
	BizID             string `json:"bizId"`
	LineID            string `json:"lineId"`
	LineCount         int32  `json:"lineCount"`
	LineKind          string `json:"lineKind"`
	ForLine           string `json:"forLine"`
	SKUID             string `json:"skuId"`
	ListingSKU        string `json:"listingSku"`
	Quantity          int64  `json:"quantity"`
	PayAmount         *int64 `json:"payAmount"`
	Currency          string `json:"currency"`
	PaymentReference  string `json:"paymentReference"`
	RefundReference   string `json:"refundReference"`
	RefundedBy        string `json:"refundedBy"`
	OccurTime         int64  `json:"occurTime"`
	CashOnDelivery    bool   `json:"cashOnDelivery"`
	BalanceDue        bool   `json:"balanceDue"`
	PlatformFulfilled bool   `json:"platformFulfilled"`
	// Watermark may come with an event, or alone.
	Watermark int64 `json:"watermark"`
}

// enumName lets a sender leave out an enum's prefix.
func enumName(value, prefix string) string { return strings.ToLower(strings.TrimPrefix(value, prefix)) }

func typeNamed(name string) reconciliationv1.EventType {
	return types.Proto(order.Type(enumName(name, "EVENT_TYPE_")))
}

// addJSON reads one message into the parcel.
func (p *Parcel) addJSON(text []byte) {
	var j jsonEvent
	err := json.Unmarshal(text, &j)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		err = apierr.Invalid(wrong.Field, "cannot be the %s", wrong.Value)
	} else if err != nil {
		err = fmt.Errorf("it is not a JSON object: %w", err)
	}
	if watermark := time.UnixMilli(j.Watermark); err == nil && j.Watermark > 0 {
		if err = CheckWatermark(watermark); err == nil && watermark.After(p.Watermark) {
			p.Watermark = watermark
		}
		if err == nil && j == (jsonEvent{Watermark: j.Watermark}) {
			return
		}
	}
	event := &reconciliationv1.OrderEvent{
		EventId: j.EventID, EventType: typeNamed(j.EventType),
		ChannelId: j.ChannelID, OrderId: j.BizID, LineId: j.LineID, LineCount: j.LineCount, Quantity: j.Quantity, Amount: j.PayAmount, Currency: j.Currency,
		PaymentReference: j.PaymentReference, RefundReference: j.RefundReference, OccurTime: timestamppb.New(time.UnixMilli(j.OccurTime)),
		CashOnDelivery: j.CashOnDelivery, PlatformFulfilled: j.PlatformFulfilled, Item: &reconciliationv1.OrderEvent_Sku{Sku: j.SKUID},
		LineKind: lineKinds.Proto(order.LineKind(enumName(j.LineKind, "LINE_KIND_"))), ForLine: j.ForLine, BalanceDue: j.BalanceDue,
		RefundedBy: refunders.Proto(order.Refunder(enumName(j.RefundedBy, "REFUNDER_"))),
	}
	switch {
	case err != nil:
	case event.GetEventType() == 0:
		err = apierr.Invalid("eventType", "%.40q is not one such as ORDER_CREATED or ORDER_PAID", j.EventType)
	case j.LineKind != "" && event.GetLineKind() == 0:
		err = apierr.Invalid("lineKind", "%.40q is not one such as GOODS, POSTAGE, TAX or DISCOUNT", j.LineKind)
	case j.RefundedBy != "" && event.GetRefundedBy() == 0:
		err = apierr.Invalid("refundedBy", "%.40q is neither SELLER nor PLATFORM", j.RefundedBy)
	case j.BizID == "":
		err = apierr.Invalid("bizId", "is needed")
	case j.ListingSKU != "":
		event.Item = &reconciliationv1.OrderEvent_ListingSku{ListingSku: j.ListingSKU}
	}
	p.Letters = append(p.Letters, Letter{Event: event, Text: append([]byte{}, text...), Err: err})
}
