package imports

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/known"
	"github.com/tallyport/tallyport/pkg/sku"
)

// unknownSKU is one that the file maps to, and that is neither a product nor stocked.
type unknownSKU struct {
	SKU     sku.Master `json:"sku"`
	Nearest sku.Master `json:"nearest,omitempty"`
	// doubt is why it is taken for a mistake, if it is.
	doubt string
}

func (u unknownSKU) String() string { return string(u.SKU) + u.hint() }

func (u unknownSKU) hint() string {
	if u.Nearest == "" {
		return ""
	}
	return fmt.Sprintf(" (nearest: %s)", u.Nearest)
}

// judgeSKUs returns those of a file's SKUs that do not exist.
func judgeSKUs(named []sku.Master, existing known.SKUs) map[sku.Master]unknownSKU {
	speller, recordsAll := existing.Speller(), recordsNearlyAll(named, existing)
	unknown := map[sku.Master]unknownSKU{}
	for _, master := range named {
		if speller.Knows(master) {
			continue
		}
		u := unknownSKU{SKU: master, Nearest: speller.Nearest(master)}
		switch {
		case speller.SlipFor(master) != "":
			u.doubt = "looks like a slip for " + string(u.Nearest)
		case recordsAll && !speller.IsVariant(master):
			u.doubt = "nearly every other SKU has a product record" + u.hint()
		}
		unknown[master] = u
	}
	return unknown
}

// recordsNearlyAll reports whether nine in ten SKUs have a product record. Kits always do, and so say nothing.
func recordsNearlyAll(named []sku.Master, existing known.SKUs) bool {
	recorded, unrecorded := 0, map[sku.Master]bool{}
	for _, kit := range existing.Products {
		if !kit {
			recorded++
		}
	}
	for _, master := range slices.AppendSeq(slices.Clip(named), maps.Keys(existing.Stocked)) {
		if _, has := existing.Products[master]; !has {
			unrecorded[master] = true
		}
	}
	return recorded >= 9*len(unrecorded)
}

// checkSKUs names every SKU of the file that does not exist, and refuses those that are evidently mistakes.
func (r *listingsRun) checkSKUs(ctx context.Context, c *client.Client, channels channelList) error {
	unknown, err := r.findUnknown(ctx, c, channels)
	if err != nil || len(unknown) == 0 {
		return err
	}
	settled, err := r.settledParts(ctx, c, unknown)
	if err != nil {
		return err
	}
	confirmed, named := r.NewSKUs || r.CreateProducts, map[sku.Master]bool{}
	for _, l := range r.listings {
		for _, p := range l.parts {
			u, isUnknown := unknown[p.master()]
			switch {
			case !isUnknown || l.bad:
			case u.doubt != "" && !confirmed && !settled[listingPart{l.code, u.SKU}]:
				r.refuseAt(l, p.line, fmt.Sprintf("%s is neither a product nor stocked, and %s: correct it, or confirm it with --new-skus or --create-products", u.SKU, u.doubt))
			case !named[u.SKU]:
				named[u.SKU] = true
				r.nameUnknown(u, p.line)
			}
		}
	}
	return nil
}

func (r *listingsRun) nameUnknown(u unknownSKU, line int) {
	at := table.Place{Path: r.File, Line: line}
	switch {
	case !r.CreateProducts:
		r.unknown = append(r.unknown, u)
		r.note(at, "%s is neither a product nor stocked, so it has nothing to sell yet", u)
	case u.Nearest != "":
		r.note(at, "%s is neither a product nor stocked, and becomes a product", u)
	}
}

func (r *listingsRun) findUnknown(ctx context.Context, c *client.Client, channels channelList) (map[sku.Master]unknownSKU, error) {
	var named []sku.Master
	for _, l := range r.listings {
		for _, p := range l.parts {
			if p.master() != "" && !l.bad {
				named = append(named, p.master())
			}
		}
	}
	if len(named) == 0 {
		return nil, nil
	}
	slices.Sort(named)
	named = slices.Compact(named)
	products, err := known.LoadProducts(ctx, c)
	if err != nil {
		return nil, err
	}
	existing := known.SKUs{Products: products}
	if channels.elsewhere {
		r.note(table.Place{Path: r.File}, "inventory is not at --address, so a SKU with no product record counts as not stocked")
		return judgeSKUs(named, existing), nil
	}
	existing.Stocked, err = known.LoadStocked(ctx, c, r.Channel, named)
	if err != nil {
		return nil, err
	}
	return judgeSKUs(named, existing), nil
}

type listingPart struct {
	listing sku.Listing
	master  sku.Master
}

// settledParts are the mappings that the channel has already, so that a file which went in once goes in again.
func (r *listingsRun) settledParts(ctx context.Context, c *client.Client, unknown map[sku.Master]unknownSKU) (map[listingPart]bool, error) {
	settled := map[listingPart]bool{}
	if !slices.ContainsFunc(slices.Collect(maps.Values(unknown)), func(u unknownSKU) bool { return u.doubt != "" }) {
		return settled, nil
	}
	for current, err := range channelListings(ctx, c, r.Channel) {
		if err != nil {
			return nil, err
		}
		for _, variant := range append([]*skumappingv1.Promotion{{Components: current.GetComponents()}}, current.GetPromotions()...) {
			for _, had := range variant.GetComponents() {
				settled[listingPart{sku.Listing(current.GetListingSku()), sku.Master(had.GetSku())}] = true
			}
		}
	}
	return settled, nil
}
