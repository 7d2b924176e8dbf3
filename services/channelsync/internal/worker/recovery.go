package worker

import (
	"errors"

	"github.com/tallyport/tallyport/pkg/sku"
)

// errUnproven is from a step that did some work, but none that shows an earlier failure to be over.
var errUnproven = errors.New("the failure may stand")

// outage holds the listings whose last visit the platform did not answer. While they back off,
// the visits of others can succeed by reads alone, which is no recovery.
type outage map[sku.Listing]bool

// note ends the outage with any write, or once each of its listings has been answered.
func (o outage) note(v *visit) {
	if v.written {
		clear(o)
	}
	for _, l := range v.listings {
		if l.Error == "" {
			delete(o, l.SKU)
		}
	}
	for _, name := range v.unanswered {
		o[name] = true
	}
}
