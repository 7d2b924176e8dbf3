package intake

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
	"github.com/tallyport/tallyport/services/reconciliation/internal/unreadable"
)

const (
	// maxIDBytes is the most that an id in the API has.
	maxIDBytes = 128
	// maxEvidenceBytes is how much of an event's text its finding keeps.
	maxEvidenceBytes = 1 << 10
)

var (
	// member is a name with a plain string or a whole number, as it can be found even in JSON that was cut off.
	member = regexp.MustCompile(`"(\w+)"\s*:\s*(?:"([^"\\]*)"|(\d+)\s*[,}])`)
	// aboutMoney is what a payment's text has, and an order line's does not.
	aboutMoney = regexp.MustCompile(`(?i)paid|payment|refund`)
)

// members returns those that can be made out in some text.
func members(text []byte) map[string]string {
	found := map[string]string{}
	for _, parts := range member.FindAllStringSubmatch(printable(text), -1) {
		found[parts[1]] = cmp.Or(found[parts[1]], parts[2], parts[3])
	}
	return found
}

// typeOf is empty unless the letter has one of the known types.
func typeOf(letter Letter) order.Type {
	written := typeNamed(members(letter.Text)["eventType"])
	return cmp.Or(types.Name(letter.Event.GetEventType()), types.Name(written))
}

// isPayment reports whether a rejected letter was, or may have been, a payment or a refund.
func (p Parcel) isPayment(letter Letter) bool {
	if kind := typeOf(letter); kind != "" {
		return kind.MovesMoney()
	}
	return p.PaymentsOnly || aboutMoney.Match(letter.Text)
}

// salvage reads what it can of a rejected payment or refund.
func salvage(source store.Source, letter Letter) unreadable.Payment {
	event, written := letter.Event, members(letter.Text)
	read := func(parsed, name string) string { return usable(cmp.Or(parsed, written[name])) }
	p := unreadable.Payment{
		Source: source.ID, ID: read(event.GetEventId(), "eventId"), Type: typeOf(letter),
		Cause: printable([]byte(letter.Err.Error())), Text: printable(letter.Text[:min(len(letter.Text), maxEvidenceBytes)]),
	}
	p.Order.Channel = finding.ChannelID(usable(cmp.Or(event.GetChannelId(), written["channelId"], string(source.Channel))))
	p.Order.Order = finding.OrderID(read(event.GetOrderId(), "bizId"))
	p.Reference = unreadable.ReferenceOf(p.Type, read(event.GetPaymentReference(), "paymentReference"), read(event.GetRefundReference(), "refundReference"))
	if at := event.GetOccurTime(); at.IsValid() && at.AsTime().After(time.Unix(0, 0)) {
		p.Time = at.AsTime().Truncate(time.Microsecond)
	}
	return p
}

// usable is empty for text that can be no id.
func usable(id string) string {
	if len(id) > maxIDBytes || id != strings.TrimSpace(id) || strings.ContainsRune(id, utf8.RuneError) || strings.ContainsFunc(id, unicode.IsControl) {
		return ""
	}
	return id
}
