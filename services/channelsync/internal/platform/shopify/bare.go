package shopify

import (
	"context"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// bare reads an order again with only the fields that stock depends on, which leaves out most of those
// that can fail. If one of its quantities is what fails, another is asked for. It returns the best reading.
func (a *Adapter) bare(ctx context.Context, flawed shopifyOrder) shopifyOrder {
	best := flawed
	for _, operation := range []string{"BareOrder", "SpareOrder"} {
		o := a.readBare(ctx, operation, flawed)
		if len(o.Lines.Nodes) >= max(1, len(best.Lines.Nodes)) {
			best = o
		}
		if !o.Lines.Page.More {
			break
		}
	}
	return best
}

// readBare returns the lines up to the first page that fails.
func (a *Adapter) readBare(ctx context.Context, operation string, flawed shopifyOrder) shopifyOrder {
	var o shopifyOrder
	o.Lines.Page.More = true
	for o.Lines.Page.More && len(o.Lines.Nodes) <= maxLines {
		var found struct {
			Order platform.Lenient[shopifyOrder] `json:"order"`
		}
		_ = a.more(ctx, operation, flawed.globalID(), o.Lines.Page.Cursor, &found) // the first flaw is the one to show
		if len(found.Order.Value.Lines.Nodes) == 0 {
			break
		}
		earlier := o.Lines.Nodes
		o = found.Order.Value
		o.Lines.Nodes = append(earlier, o.Lines.Nodes...)
	}
	if o.Progress == "UNFULFILLED" { // otherwise any of its units may have left before the cut-over
		for i, item := range o.Lines.Nodes {
			o.Lines.Nodes[i].Open = item.Current
		}
	}
	o.ID, o.isBare = flawed.ID, true
	return o
}
