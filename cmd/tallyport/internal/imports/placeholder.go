package imports

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sku"
)

// placeholders are what people and programs write for a value that they lack.
var placeholders = []string{"n/a", "n.a.", "none", "null", "(null)", "nil", "nan", "undefined", "unknown", "tbd", "(blank)", "无", "無", "暂无", "暫無", "空", "未知", "(空白)"}

func isPlaceholder(text string) bool {
	onlyMarks := text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPunct(r) })
	return onlyMarks || slices.Contains(placeholders, strings.ToLower(width.Fold.String(text)))
}

// refusePlaceholder fails a row whose cell only says that it has no value.
func refusePlaceholder(row *table.Row, field table.Field, what string) {
	if isPlaceholder(row.Text(field)) {
		row.Fail("%s, which is not %s: correct it, or put an apostrophe in front to keep it", row.Describe(field), what)
	}
}

// masterOf reads a master SKU or an item code. A column that is known to hold master SKUs is believed.
func masterOf(row *table.Row, field table.Field) sku.Master {
	if field != fieldMaster {
		refusePlaceholder(row, field, "a SKU")
	}
	return row.Master(field)
}
