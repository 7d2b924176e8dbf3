package wire

import (
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

func returns(all []order.Return) (messages []*channelsyncv1.Order_Return) {
	for _, r := range all {
		m := &channelsyncv1.Order_Return{ReturnId: string(r.ID)}
		if r.Refund > 0 {
			m.Refund = &commonv1.Money{Amount: r.Refund, Currency: r.Currency}
		}
		for _, goods := range r.Goods {
			m.Lines = append(m.Lines, &channelsyncv1.Order_ReturnedLine{
				ListingSku: string(goods.Listing), Quantity: goods.Quantity, Restocked: goods.Restocked,
				LocationId: string(goods.Location), ReceiveTime: stamp.Proto(goods.Time), BeforeCutOver: goods.Before || goods.ByHand,
			})
		}
		messages = append(messages, m)
	}
	return messages
}
