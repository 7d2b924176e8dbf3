package imports

import (
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// stage is what one status word says.
type stage int

const (
	unstated stage = iota
	unpaid
	paid
	shipped
	cancelled
	// refunded is cancelled, unless something else shows that the goods had left.
	refunded
	// closed is shipped or cancelled, and it is not known which.
	closed
)

// vocabulary lists the words of each stage. The first list that has a word decides.
type vocabulary []struct {
	stage stage
	words []string
}

func (v vocabulary) stageOf(word string) (stage, bool) {
	for _, each := range v {
		if table.Among(word, each.words) {
			return each.stage, true
		}
	}
	return unstated, word == "" || isPlaceholder(word)
}

// Statuses are the flags that add words for a status.
type Statuses struct {
	UnpaidStatus    []string `sep:"none" placeholder:"WORD" help:"One more word for an order that is not paid yet. In each of these, a final * stands for any ending."`
	OpenStatus      []string `placeholder:"WORD" help:"More words for an order that is paid and has yet to ship."`
	ShippedStatus   []string `sep:"none" placeholder:"WORD" help:"One more word for an order that has shipped."`
	CancelledStatus []string `sep:"none" placeholder:"WORD" help:"One more word for an order that is cancelled."`
	ClosedStatus    []string `placeholder:"WORD" help:"More words for an order that is over, and is left out unless it holds stock."`
}

// maxRemembered bounds the memory of words, for a column in which each cell differs.
const maxRemembered = 1000

// statusReader reads cells by the user's words and then a vocabulary.
type statusReader struct {
	words      vocabulary
	remembered map[string]stage
}

func (s Statuses) reader(usual vocabulary) statusReader {
	own := vocabulary{{unpaid, s.UnpaidStatus}, {shipped, s.ShippedStatus}, {cancelled, s.CancelledStatus}, {closed, s.ClosedStatus}, {paid, s.OpenStatus}}
	return statusReader{words: slices.Concat(own, usual), remembered: map[string]stage{}}
}

func (s statusReader) stageOf(word string) (stage, bool) {
	found, known := s.remembered[word]
	if known {
		return found, true
	}
	found, known = s.words.stageOf(word)
	if known && len(s.remembered) < maxRemembered {
		s.remembered[word] = found
	}
	return found, known
}

func (s statusReader) read(row *table.Row, field table.Field) stage {
	found, known := s.stageOf(row.Text(field))
	if !known {
		row.Fail("%s, which is not a word that Tallyport knows: say what it means with --unpaid-status, --open-status, --shipped-status or --cancelled-status",
			row.Describe(field))
	}
	return found
}

// signs are all that a row says about how far it has come.
type signs struct {
	order, line, payment      stage
	hasShipTime, hasCancelled bool
	cashOnDelivery, refunded  bool
	// keepsRemovedLines marks a platform that still lists, as unshipped, a line that was taken off the order.
	keepsRemovedLines bool
	// timesLabels marks a platform whose ship time is when the label was made.
	timesLabels bool
}

// progress is what the signs come to.
type progress struct {
	shipped, cancelled, closed bool
	// payment is unpaid, paid or unstated.
	payment stage
}

func (s signs) progress() (p progress) {
	says := func(wanted stage) bool { return s.order == wanted || s.line == wanted || s.payment == wanted }
	removed := s.keepsRemovedLines && s.order == shipped && (s.line == unpaid || s.line == paid)
	p.cancelled = s.hasCancelled || s.refunded || removed || says(cancelled) || says(refunded)
	p.closed = says(closed)

	switch {
	case s.line == shipped:
		p.shipped = true
	case s.order == shipped:
		p.shipped = s.line != cancelled && !removed
	case s.hasShipTime && s.line == unstated:
		calledOff := s.order == cancelled || s.hasCancelled
		p.shipped = s.order == refunded || s.order == unstated && !calledOff || calledOff && !s.timesLabels
	}

	switch {
	case s.cashOnDelivery:
		p.payment = paid
	case s.payment == unpaid || s.payment == paid:
		p.payment = s.payment
	case s.order == unpaid || s.order == paid:
		p.payment = s.order
	}
	return p
}
