package shopee

import (
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func FuzzAnOrderIsUsableOrSetAside(f *testing.F) {
	platformtest.FuzzOrders(f, shopeeOrder.snapshot,
		`{"order_sn":"1","order_status":"SHIPPED","currency":"SGD","create_time":1750000000,"total_amount":9.99,
			"item_list":[{"item_sku":"mug","model_quantity_purchased":2,"cancelled_qty":1,"model_discounted_price":5},{"item_id":7,"model_quantity_purchased":1,"model_discounted_price":8}]}`,
		`{"order_sn":"1","create_time":1750000000000}`,
		`{"order_sn":"1","create_time":1750000000,"item_list":[{"item_sku":"mug","model_quantity_purchased":1},{"cancelled_qty":1,"model_discounted_price":5}]}`,
	)
}
