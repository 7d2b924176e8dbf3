package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// In each list of layouts a platform's comes before Tallyport's own, which asks for less.

// The fields, under the names that --columns takes.
const (
	fieldWarehouse table.Field = "warehouse"
	fieldQuantity  table.Field = "quantity"
	fieldUnit      table.Field = "unit"
	// In a stock file, fieldSKU may hold master SKUs or the warehouse's item codes.
	fieldSKU         table.Field = "sku"
	fieldMaster      table.Field = "master_sku"
	fieldItemCode    table.Field = "item_code"
	fieldNewQuantity table.Field = "new_quantity"
	fieldShortfall   table.Field = "shortfall"

	fieldListing   table.Field = "listing"
	fieldParent    table.Field = "parent"
	fieldVariation table.Field = "variation"
	fieldHandle    table.Field = "handle"
	fieldPrice     table.Field = "price"
	fieldPlatform  table.Field = "platform_fulfilled"

	fieldChannel          table.Field = "channel"
	fieldShop             table.Field = "shop"
	fieldPart             table.Field = "part"
	fieldComponent        table.Field = "component_listing"
	fieldComponentChannel table.Field = "component_channel"
	fieldByRule           table.Field = "by_rule"
	fieldPromotion        table.Field = "promotion"
	fieldStart            table.Field = "promotion_start"
	fieldEnd              table.Field = "promotion_end"
	fieldTitle            table.Field = "title"
	fieldGTIN             table.Field = "gtin"
	// fieldBarcode is a GTIN where it is a valid one: platforms let sellers put anything there.
	fieldBarcode       table.Field = "barcode"
	fieldASIN          table.Field = "asin"
	fieldItem          table.Field = "item_id"
	fieldModel         table.Field = "model_id"
	fieldInventoryItem table.Field = "inventory_item_id"

	fieldCarton   table.Field = "carton"
	fieldValue    table.Field = "unit_value"
	fieldType     table.Field = "type"
	fieldAmount   table.Field = "amount"
	fieldCurrency table.Field = "currency"

	fieldOrder      table.Field = "order"
	fieldOrderName  table.Field = "order_name"
	fieldTime       table.Field = "time"
	fieldStatus     table.Field = "status"
	fieldLineStatus table.Field = "line_status"
	fieldPayment    table.Field = "payment_status"
	fieldCancelled  table.Field = "cancelled"
	fieldShipping   table.Field = "requires_shipping"
)

type (
	fields   = []table.Field
	columns  = map[table.Field][]string
	required = [][]table.Field
	words    = map[table.Field]table.Words
)

// What the common Chinese ERPs call a column.
const (
	masterSKUInChinese = "库存SKU | 库存SKU编号 | 本地SKU | 商品SKU | 产品SKU | 系统SKU | 仓库SKU | SKU编码 | SKU编号 | " +
		"商品编码 | 商家编码 | 规格编码 | 产品编码 | 产品代码 | 物料编码 | 商品编号 | 货品编号"
	currencyInChinese = "币种 | 币别 | 货币 | 货币类型 | 货币代码"
)

var shopHeaders = []string{"shop", "store", "店铺", "店铺名称", "店铺名", "店铺账号", "所属店铺"}

// What several layouts of one platform share.
var (
	amazonSKU        = []string{"seller-sku", "出品者SKU", "卖家 SKU"}
	amazonFulfilment = []string{"fulfillment-channel", "fulfilment-channel", "フルフィルメント・チャンネル", "配送渠道"}
	byAmazon         = table.Words{No: []string{"", "DEFAULT", "Merchant", "MFN"}, Yes: []string{"AMAZON*", "AFN"}}

	shopifyHandle = []string{"Handle", "URL handle"}
	shopifySKU    = []string{"Variant SKU", "SKU"}
	shopifyOption = []string{"Option1 Value"}

	shopeeItem      = []string{"et_title_product_id"}
	shopeeModel     = []string{"et_title_variation_id"}
	shopeeSKU       = []string{"et_title_variation_sku"}
	shopeeParent    = []string{"et_title_parent_sku"}
	shopeeVariation = []string{"et_title_variation_name"}

	// A template for new products has its example under four rows of hints. One of existing products has none.
	tikTokExample = table.Example{Marker: "create_product", Below: 5, Product: fieldTitle}

	yesOrNo = table.Words{No: []string{"", "no", "n", "false", "0", "否"}, Yes: []string{"yes", "y", "true", "1", "是"}}
)
