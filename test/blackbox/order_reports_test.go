package blackbox

import (
	"testing"
	"time"
)

func TestADeliveryIsNotTakenForTheDeparture(t *testing.T) {
	s := countedShop(t)
	const header = "订单号,商品编码,数量,订单状态,下单时间,更新时间\n"

	s.importOrders(header +
		"before the count,TEA,4,已完成," + ago(360*time.Hour) + "," + ago(time.Hour) + "\n" +
		"after it,TEA,1,已签收," + ago(20*time.Hour) + "," + ago(time.Hour) + "\n" +
		"delivered before it,TEA,2,Delivered," + ago(40*time.Hour) + "," + ago(25*time.Hour) + "\n").succeeded(t)
	s.wantStock("TEA", "9/0/9")

	contains(t, s.importOrders(header+"unclear,TEA,2,已完成,"+ago(40*time.Hour)+","+ago(time.Hour)+"\n").stderr, "--shipped-at")
	s.wantStock("TEA", "9/0/9")
}

func TestAnOrderThatWasClosedAfterItLeftStaysGone(t *testing.T) {
	s := countedShop(t)

	s.importOrders("订单号,商品编码,数量,订单状态,发货时间\n1,TEA,4,交易关闭," + ago(time.Hour) + "\n2,TEA,1,交易关闭,\n").succeeded(t)
	s.wantStock("TEA", "6/0/6")
}

func TestRowsThatCouldBeMisreadChangeNoStock(t *testing.T) {
	s := countedShop(t)

	for file, advice := range map[string]string{
		orderHeader + "1,TEA,4,Paid\n" + orderHeader + "1,TEA,4,Paid\n": "as separate files",
		orderHeader + "1,TEA,4,Paid\n1,TEA,4,Cancelled\n":               "keep the newer row",
		"order,sku,quantity,进度\n1,TEA,4,交易成功\n":                         "--columns status=进度",
		"订单号,商品编码,数量,单位\n1,TEA,4,箱\n":                                   "--columns unit=",
	} {
		contains(t, s.importOrders(file).stderr, advice)
	}
	contains(t, s.importStock("仓库,商品编码,数量,单位\neast,TEA,3,箱\n", "--as-of", "now").stderr, "--columns unit=")
	s.wantStock("TEA", "10/0/10")

	s.importOrders(orderHeader + "2,TEA,1,Paid\n2,TEA,1,Paid\n" + orderHeader + "3,TEA,1,Paid\n").succeeded(t)
	s.wantStock("TEA", "10/3/7")
}

func TestAChineseFormsLastLinesAreNoStock(t *testing.T) {
	s := newShop(t, nil)

	s.importStock("商品编码,当前库存,单位\nTEA,4,件\nCUP,5,个\n总库存,9,\n制表人：张三,,审核：李四\n", "--warehouse", "east").succeeded(t)
	s.wantStock("TEA", "4/0/4")
	contains(t, s.importStock("商品编码,库存数量\nLID,4\n总库存,4\n", "--warehouse", "east").stderr, "left out as a total")
}
