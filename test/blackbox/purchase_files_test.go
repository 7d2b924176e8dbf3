package blackbox

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func TestAReceiptFileIsBookedOnceAndAnEqualDeliveryAgain(t *testing.T) {
	v := newVoyage(t, nil)
	s := v.shop
	receive := func(text string, flags ...string) result {
		return tallyport(t, slices.Concat([]string{
			"purchase", "receive", file(t, text), "--id", v.id, "--address", v.address, "--inventory-address", s.node.address, "--sku-mapping-address", s.mapping.address,
		}, flags)...)
	}
	order := file(t, "供应商,商品编码,采购数量,单价,币种\n东莞瓷业,MUG,300,12.50,CNY\n东莞瓷业,0088,1,1,CNY\n")
	tallyport(t, "purchase", "create", order, "--id", v.id, "--warehouse", "east", "--eta", "2040-01-01", "--new-skus", "--address", v.address).succeeded(t)
	ok(t, s.setProduct(&mapping.Product{Sku: "MUG", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", ItemCode: "E-77"}}}))

	const delivery = "商品编码,实收数量,次品数量\nE-77,100,2\n"
	receive(delivery, "--dry-run").succeeded(t)
	contains(t, receive(delivery).succeeded(t), "Still incoming: 201")
	contains(t, receive(delivery, "--received-at", "now").succeeded(t), "booked before", "--receipt")
	contains(t, receive(delivery, "--receipt", "DN-2").succeeded(t), "Still incoming: 101")
	receive("sku,quantity\nMUG,7\n", "--receipt", "DN-2").failed(t, "with other lines")
	receive(delivery+"E-77,5,0\n").failed(t, "may include those units")
	receive("sku,quantity,warehouse\nMUG,7,west\n").failed(t, "is for the warehouse east")
	s.wantSupply("MUG", "196 physical, 100 incoming, 4 damaged")

	// The count has seen goods that came before it, which a date alone does not show.
	came := time.Now().UTC()
	ok(t, s.count("MUG", 206))
	dated := fmt.Sprintf("入库日期,sku,数量\n%s,MUG,10\n", s.stock("MUG").GetCountedAt().AsTime().Format(time.DateOnly))
	receive(dated, "--timezone", "UTC").failed(t, "was counted at", "--received-at")
	receive(dated, "--received-at", came.Format(time.RFC3339Nano)).succeeded(t)
	s.wantSupply("MUG", "206 physical, 90 incoming, 4 damaged")

	// A mistyped receipt is replaced. The count stands for one that came before it.
	const mistyped, meant = "入库单号,sku,数量,次品数量,批号\nDN-3,MUG,200,3,0071\n", "入库单号,sku,数量,次品数量,批号\nDN-3,MUG,20,1,0071\n"
	receive(mistyped).succeeded(t)
	receive(meant).failed(t, "--replace")
	contains(t, receive(meant, "--replace").succeeded(t), "Still incoming: 71. Over: 0.")
	contains(t, receive(meant).succeeded(t), "booked before")
	receive("sku,quantity\nMUG,0\n", "--receipt", "DN-2", "--replace").succeeded(t)
	s.wantSupply("MUG", "225 physical, 170 incoming, 3 damaged")

	receive("sku,quantity,lot\nMUG,5,71\n", "--receipt", "DN-4").failed(t, `"0071"`, "zeros")
	receive("sku,quantity\n88,1\n").failed(t, "has 0088", "zeros")
}

// wantPurchasesKeptToTheirWarehouse runs in an installation that has the warehouses east and west.
func wantPurchasesKeptToTheirWarehouse(t *testing.T, g *guarded) {
	as := func(role access.Role, scope access.Scope) *voyage {
		return &voyage{TransferServiceClient: g.as(role, scope).Transfer, shop: g.shop(role, scope), t: t, ctx: t.Context(), id: "po"}
	}
	office := as(access.Operator, nil)
	east, west := as(access.Warehouse, access.Scope{access.ByWarehouse: {"east"}}), as(access.Warehouse, access.Scope{access.ByWarehouse: {"west"}})
	vase := &tr.ReceiptItem{Sku: "VASE", Quantity: 1}
	ok(t, office.buy(lines{"VASE": 5}))

	wantOutside(t, errOf(west.takeDelivery(vase)), access.ByWarehouse)
	wantOutside(t, errOf(west.GetPurchaseOrder(west.ctx, &tr.GetPurchaseOrderRequest{PurchaseOrderId: "po"})), access.ByWarehouse)
	equal(t, "west's orders", west.purchaseIDs(&tr.ListPurchaseOrdersRequest{}), "")

	for _, reader := range []*voyage{east, as(access.Warehouse, nil), office} {
		received := must(reader.as("note").takeDelivery(vase))(t)
		listed := must(reader.ListPurchaseOrders(reader.ctx, &tr.ListPurchaseOrdersRequest{}))(t)
		shown := []bool{
			received.GetPurchaseOrder().GetLines()[0].GetUnitCost() != nil,
			listed.GetPurchaseOrders()[0].GetLines()[0].GetUnitCost() != nil,
			reader.purchase().GetPurchaseOrder().GetLines()[0].GetUnitCost() != nil,
			reader.purchase().GetTimeline()[1].GetLines()[0].GetUnitCost() != nil,
		}
		equal(t, "costs shown", shown, slices.Repeat([]bool{reader == office}, 4))
	}
}
