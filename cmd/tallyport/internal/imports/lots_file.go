package imports

import (
	"maps"
	"regexp"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/lot"
)

// The fields that say which lot a row's units are of.
const (
	fieldLot    table.Field = "lot"
	fieldExpiry table.Field = "expiry"
)

// The maker's lot comes before a batch, which may be the warehouse's own.
var (
	lotHeaders = []string{
		"lot | lot no | lot number | lot code | lot id", "生产批号 | 生产批次 | 生产批次号", "批号 | 产品批号 | 商品批号",
		"batch | batch no | batch number | batch code | batch id | lot/batch | batch/lot", "批次号 | 批次编号 | 批次编码", "批次 | 商品批次",
	}
	expiryHeaders = []string{
		"expiry | expiry date | expiration | expiration date | exp | exp date | expires | expires on | expire date",
		"use by | use by date", "best before | best before date | best before end | best by | best by date | bbd | bbe",
		"有效期至 | 有效期限 | 有效日期 | 效期至 | 到期日期 | 到期日 | 到期时间 | 失效日期 | 失效日 | 失效时间 | 过期日期 | 过期时间 | 限用日期 | 限期使用日期 | 保质期至",
		"有效期 | 效期",
	}
)

var (
	noLot = table.NewWordSet("NA", "no lot", "no batch", "无批次", "无批号", "默认批次")
	// noExpiry has, after the words, the dates that programs write in place of none.
	noExpiry = table.NewWordSet("NA", "never", "no expiry", "长期", "长期有效", "永久", "永久有效", "无效期",
		"0", "0000-00-00*", "0001-01-01*", "1899-12-30*", "1900-01-00*", "1900/1/0", "1900-01-01*", "1900/1/1", "1970-01-01*", "1970/1/1", "9999-12-31*")
	shelfLife = regexp.MustCompile(`(?i)^\d{1,4} ?(个月|個月|天|months?|days?)$|^\d{1,2} ?(年|月|years?)$|^\d{1,3}$`)
)

// withLots returns a layout's columns with those of the lot and its expiry date.
func withLots(own columns) columns {
	all := columns{fieldLot: lotHeaders, fieldExpiry: expiryHeaders}
	maps.Copy(all, own)
	return all
}

// labelOf reads a row's lot and expiry date. Either may be missing, and so may their columns.
func labelOf(row *table.Row, clock table.Clock) lot.Label {
	var id lot.ID
	if !isPlaceholder(row.Text(fieldLot)) && !noLot.Has(row.Text(fieldLot)) {
		id = lotOf(row)
	}
	return lot.NewLabel(id, expiryOf(row, clock))
}

func lotOf(row *table.Row) lot.ID {
	id, err := lot.Parse(row.Code(fieldLot))
	if err != nil {
		row.Fail("%s %v", row.Header(fieldLot), err)
	}
	return id
}

func expiryOf(row *table.Row, clock table.Clock) lot.Date {
	text := row.Text(fieldExpiry)
	if text == "" || isPlaceholder(text) || noExpiry.Has(text) {
		return ""
	}
	if shelfLife.MatchString(text) {
		row.Fail("%s, which is a shelf life: give the date on which it ends, or leave the column unread with --columns expiry=", row.Describe(fieldExpiry))
		return ""
	}
	day := row.LastDay(fieldExpiry, clock)
	date, err := lot.ParseDate(string(lot.DateOf(day)))
	if err != nil {
		row.Fail("%s %v", row.Header(fieldExpiry), err)
	}
	return date
}
