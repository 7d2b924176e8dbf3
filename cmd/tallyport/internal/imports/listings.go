package imports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

const (
	// listingBatchSize keeps other edits from waiting long for the catalog's lock.
	listingBatchSize = 2000
	// maxAliasDepth is more than SKU mapping takes, so that it is the one to explain the limit.
	maxAliasDepth = 20
)

// Listings sets a channel's listings from a file.
type Listings struct {
	File           string `arg:"" help:"A platform's export, or a file with the columns listing, sku and quantity."`
	Channel        string `required:"" placeholder:"ID" help:"The channel that the listings belong to."`
	CreateProducts bool   `help:"Make a listing that nothing maps the master SKU of the same name, and create missing products."`
	NewSKUs        bool   `name:"new-skus" help:"Take master SKUs that look mistyped, and create no products for them."`
	SkipInvalid    bool   `help:"Apply the good listings of a file that has bad rows."`
	Times          `embed:""`
	Options        `embed:""`
}

type listingsSummary struct {
	Created   int `json:"created"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Unmapped, of all those, wait in the queue.
	Unmapped        int          `json:"unmapped"`
	CreatedProducts int          `json:"createdProducts"`
	SkippedRows     int          `json:"skippedRows"`
	UnknownSKUs     []unknownSKU `json:"unknownSkus,omitempty"`
}

func (s listingsSummary) String() string {
	text := fmt.Sprintf("Listings: %d new, %d changed, %d unchanged; %d of them wait in the queue of unmapped listings. New products: %d. Rows skipped: %d.",
		s.Created, s.Changed, s.Unchanged, s.Unmapped, s.CreatedProducts, s.SkippedRows)
	if len(s.UnknownSKUs) == 0 {
		return text
	}
	var names []string
	for _, u := range s.UnknownSKUs {
		names = append(names, u.String())
	}
	return text + " Neither a product nor stocked: " + firstFew(names) + "."
}

type listingsRun struct {
	*Listings
	*report
	clock table.Clock
	mask  []string
	// noQuantities is set for a file that says what listings are made of, but not how many.
	noQuantities bool
	listings     []*listing
	shop         oneShop
	byCode       map[sku.Listing]*listing

	summary listingsSummary
	unknown []unknownSKU
	// newProducts is kept in a dry run, where each batch is told of a shared product anew.
	newProducts map[string]bool
}

func (l *Listings) Run(ctx context.Context) (err error) {
	if err := apierr.Validate(&skumappingv1.GetRulesRequest{ChannelId: l.Channel}); err != nil {
		return fmt.Errorf("--channel: %w", err)
	}
	run := &listingsRun{Listings: l, report: newReport(), byCode: map[sku.Listing]*listing{}, newProducts: map[string]bool{}}
	defer run.flush()
	if run.clock, err = l.clock(); err != nil {
		return err
	}
	if err := l.eachRow(l.File, listingLayouts, run.report, run.read); err != nil {
		return err
	}
	if len(run.listings)+run.badRows == 0 {
		return fmt.Errorf("%s has no listings", l.File)
	}
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	err = run.check(ctx, c)
	if err != nil {
		return err
	}
	return run.apply(ctx, c)
}

// check finds the mistakes that SKU mapping cannot: it knows neither the channels nor the stock.
func (r *listingsRun) check(ctx context.Context, c *client.Client) error {
	channels, err := listChannels(ctx, c)
	if err != nil {
		return err
	}
	if err := channels.check(ctx, c, r.Channel); err != nil {
		return err
	}
	r.checkComponentChannels(channels)
	if r.noQuantities {
		err = r.keepQuantities(ctx, c)
		if err != nil {
			return err
		}
		r.refuseUnreadPacks()
	}
	return r.checkSKUs(ctx, c, channels)
}

// apply has SKU mapping check the whole file before it stores any of it.
func (r *listingsRun) apply(ctx context.Context, c *client.Client) error {
	if err := r.send(ctx, c, true); err != nil {
		return err
	}
	if err := r.requireGood(r.SkipInvalid); err != nil {
		return err
	}
	checked := r.badRows
	if !r.DryRun {
		if err := r.send(ctx, c, false); err != nil {
			return fmt.Errorf("the import stopped part of the way, and is safe to run again: %w", err)
		}
	}
	r.summary.SkippedRows, r.summary.UnknownSKUs = r.badRows, r.unknown
	if err := r.summarise(r.report, r.summary); err != nil || r.badRows == checked || r.SkipInvalid {
		return err
	}
	return fmt.Errorf("listings that passed the check but were then refused: %d; the others were applied", r.badRows-checked)
}

// listingBatch is one call's listings. Each comes after those of the file that it is made of, even
// if an earlier batch had them: in a check, that batch stored nothing.
type listingBatch struct {
	listings []*listing
	messages []*skumappingv1.Listing
	has      map[*listing]bool
	bytes    int
}

func (r *listingsRun) send(ctx context.Context, c *client.Client, check bool) error {
	title := "Importing"
	if check {
		title = "Checking"
	}
	r.summary = listingsSummary{}
	r.begin(title, len(r.listings))
	for next, answered := 0, map[*listing]bool{}; next < len(r.listings); {
		b, first := &listingBatch{has: map[*listing]bool{}}, next
		for ; next < len(r.listings) && len(b.listings) < listingBatchSize && b.bytes < batchBytes; next++ {
			if !answered[r.listings[next]] {
				r.add(b, []*listing{r.listings[next]})
			}
		}
		if err := r.call(ctx, c, b, check, answered); err != nil {
			return err
		}
		r.advance(next - first)
	}
	return nil
}

// add puts the last of path in the batch, after what it is made of.
func (r *listingsRun) add(b *listingBatch, path []*listing) {
	l := path[len(path)-1]
	for _, p := range l.parts {
		target := r.byCode[sku.Listing(p.code)]
		if l.bad || b.has[l] || p.channel != r.Channel || target == nil {
			continue
		}
		if at := slices.Index(path, target); at >= 0 {
			var names []string
			for _, step := range append(slices.Clip(path[at:]), target) {
				names = append(names, string(step.code))
			}
			r.refuse(l, strings.Join(names, " > ")+" is a cycle")
			continue
		}
		if len(path) < maxAliasDepth {
			r.add(b, append(slices.Clip(path), target))
		}
		if target.bad {
			r.refuse(l, fmt.Sprintf("it is made of %q, which has a bad row", target.code))
		}
	}
	if !l.bad && !b.has[l] {
		message := l.message(r.Channel)
		b.listings, b.messages, b.bytes, b.has[l] = append(b.listings, l), append(b.messages, message), b.bytes+proto.Size(message), true
	}
}

func (r *listingsRun) refuse(l *listing, why string) { r.refuseAt(l, l.line, why) }

func (r *listingsRun) refuseAt(l *listing, line int, why string) {
	l.bad = true
	r.bad(table.Place{Path: r.File, Line: line}, "listing %q: %s", l.code, why)
}

func (r *listingsRun) call(ctx context.Context, c *client.Client, b *listingBatch, check bool, answered map[*listing]bool) error {
	if len(b.listings) == 0 {
		return nil
	}
	response, err := c.SKUMapping.ImportListings(ctx, &skumappingv1.ImportListingsRequest{
		Listings: b.messages, UpdateMask: &fieldmaskpb.FieldMask{Paths: r.mask}, CreateProducts: r.CreateProducts, ValidateOnly: check,
	})
	if err != nil {
		return err
	}
	for i, result := range response.GetResults() {
		switch l, err := b.listings[i], client.ResultError(result.GetError()); {
		case client.Undecided(err):
			return err
		case err != nil:
			r.refuse(l, result.GetError().GetMessage())
		case !answered[l]:
			answered[l] = true
			r.tally(l, result.GetResponse())
		}
	}
	return nil
}

func (r *listingsRun) tally(l *listing, result *skumappingv1.ImportedListing) {
	var change string
	switch {
	case result.GetCreated():
		r.summary.Created++
		change = "is new"
	case len(result.GetChangedFields()) > 0:
		r.summary.Changed++
		change = "changes in " + strings.Join(result.GetChangedFields(), ", ")
	default:
		r.summary.Unchanged++
	}
	if len(result.GetItems()) == 0 {
		r.summary.Unmapped++
	}
	if !r.DryRun {
		r.summary.CreatedProducts += len(result.GetCreatedProducts())
		return
	}
	at := table.Place{Path: r.File, Line: l.line}
	if change != "" {
		r.note(at, "listing %q %s, and %s", l.code, change, meaning(result.GetItems()))
	}
	for _, product := range result.GetCreatedProducts() {
		if !r.newProducts[product] {
			r.newProducts[product] = true
			r.summary.CreatedProducts++
			r.note(at, "product %s is new", product)
		}
	}
}

func meaning(items []*skumappingv1.Item) string {
	if len(items) == 0 {
		return "waits in the queue"
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = component{code: item.GetSku(), quantity: item.GetQuantity()}.String()
	}
	return "means " + strings.Join(names, ", ")
}
