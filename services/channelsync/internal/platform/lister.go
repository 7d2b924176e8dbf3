package platform

import (
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
)

// Lister is a marketplace that says what it sells.
type Lister interface {
	// Offers returns the page at a cursor. After a Refusal, the pass starts again.
	Offers(ctx context.Context, query OfferQuery) (OfferPage, error)
}

// OfferQuery selects offers by the time of their last change. With no From, it is for all of them.
type OfferQuery struct {
	From, Until time.Time
	Cursor      string
}

// OfferPage is some of the offers.
type OfferPage struct {
	Offers []catalogue.Offer
	// Items are those whose offers are all on this page. One that has been deleted has none.
	Items []string
	// Next is empty on the last page. Wait is how long to leave the platform alone before it.
	Next string
	Wait time.Duration
	// Remark says what the platform would not tell.
	Remark error
}

// Patiently waits out short throttles, for one of the many calls of a page: to start the page
// again would meet the same throttle.
func Patiently(ctx context.Context, call func() error) error {
	const longest, attempts = 5 * time.Second, 20
	for attempt := 1; ; attempt++ {
		err := call()
		throttled, isThrottled := errors.AsType[*Throttled](err)
		if !isThrottled || throttled.Wait > longest || attempt == attempts {
			return err
		}
		throttled.Sleep(ctx)
	}
}
