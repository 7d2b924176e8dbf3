package worker

import (
	"context"
	"errors"
	"time"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

// maxOvertaken is how often a page is read again because mapping edits came after it.
const maxOvertaken = 100

// scan reads the channel's listings from SKU mapping, which marks each to be read back from the
// platform. It is the first load, the check for drift, and the cure for a missed event.
func (c *channel) scan(ctx context.Context) (bool, error) {
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err != nil || time.Since(progress.Scanned) < c.Settings.DriftInterval {
		return false, err
	}
	// Only changes after a feed's cursor mark a listing, so both must be there before any is planned.
	for _, source := range []store.Source{store.Inventory, store.SKUMapping} {
		if cursor, err := c.Store.Cursor(ctx, source); cursor == nil || err != nil {
			return false, err
		}
	}
	if err := c.Store.BeginScan(ctx, c.Channel); err != nil {
		return false, err
	}
	request := &skumappingv1.ListListingsRequest{ChannelId: string(c.Channel), PageSize: planSize, IncludeUnmapped: true}
	for first, overtaken := int64(0), 0; ; {
		page, err := c.Others.SKUMapping.ListListings(ctx, request)
		if err != nil {
			return false, err
		}
		var edits []store.Edit
		for _, l := range page.GetListings() {
			edits = append(edits, edit(l, page.GetAsOfSequence()))
		}
		if err := c.Store.Scan(ctx, edits, page.GetAsOfSequence()); errors.Is(err, store.ErrOvertaken) && overtaken < maxOvertaken {
			overtaken++
			continue
		} else if err != nil {
			return false, err
		}
		if overtaken = 0; request.GetPageToken() == "" {
			first = page.GetAsOfSequence()
		}
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			return true, errors.Join(c.Store.DropUnseen(ctx, c.Channel, first), c.Store.EndScan(ctx, c.Connection))
		}
	}
}
