package recipes

import (
	"fmt"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

func answer(asOf int64, dependsOn string) *entry {
	return &entry{items: []sku.Item{{SKU: "A", Quantity: 1}}, dependsOn: []string{dependsOn}, asOf: asOf}
}

func (c *cache) has(listing sku.Listing) bool {
	_, ok := c.get(listingKey{"shop", listing}, time.Now())
	return ok
}

func TestAnAnswerThatAnEditOvertookIsNotServed(t *testing.T) {
	var c cache
	c.put(listingKey{"shop", "before following"}, answer(5, "x"))
	c.reset(5)
	c.invalidate(7, []string{"x"})

	for listing, e := range map[sku.Listing]*entry{"overtaken": answer(6, "x"), "before the feed": answer(4, "y"), "current": answer(7, "x"), "unrelated": answer(5, "y")} {
		c.put(listingKey{"shop", listing}, e)
	}

	for listing, want := range map[sku.Listing]bool{"before following": false, "overtaken": false, "before the feed": false, "current": true, "unrelated": true} {
		if c.has(listing) != want {
			t.Errorf("%s: cached is %t", listing, !want)
		}
	}
}

func TestALargeImportKeepsUnrelatedListingsCached(t *testing.T) {
	var c cache
	c.reset(0)
	c.put(listingKey{"shop", "edited"}, answer(0, "1"))
	c.put(listingKey{"shop", "unrelated"}, answer(0, "other"))

	for sequence := range int64(maxEdits + 10) {
		c.invalidate(sequence, []string{fmt.Sprint(sequence)})
	}

	if c.has("edited") || !c.has("unrelated") || len(c.edits) >= maxEdits {
		t.Errorf("edited: %t, unrelated: %t, edits kept: %d", c.has("edited"), c.has("unrelated"), len(c.edits))
	}
}
