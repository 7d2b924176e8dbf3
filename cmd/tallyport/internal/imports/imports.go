// Package imports holds the commands that bring sellers' files into Tallyport, and that write
// files which come back unchanged.
package imports

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

const (
	// batchSize is the most requests that inventory's batch calls take.
	batchSize = 1000
	// batchBytes closes a batch well within what a server takes.
	batchBytes = 1 << 20
	// resolveSize keeps an answer within SKU mapping's limit, even if every listing is a full kit.
	resolveSize = 100
)

// Options are the flags that every import has.
type Options struct {
	operator.Remotes `embed:""`
	Columns          map[string]string `mapsep:"," placeholder:"FIELD=HEADER,..." help:"The file's own names for its columns. The rest are found as usual, and a field with no header is not read."`
	Reading          table.Options     `embed:""`
	DryRun           bool              `help:"Show what would change, and change nothing."`
	JSON             bool              `help:"Print the summary as JSON."`
}

// eachRow hands use every row of a file that has one of the layouts.
func (o Options) eachRow(path string, layouts []table.Layout, r *report, use func(*table.Row) error) error {
	layouts, err := table.Renamed(layouts, o.Columns)
	if err != nil {
		return err
	}
	t, err := table.Open(path, o.Reading, layouts)
	if err != nil {
		return err
	}
	defer t.Close()
	defer r.passedOver(t)
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		err = o.checkConditionIsRead(row, layouts)
		if err == nil {
			err = use(row)
		}
		if err != nil {
			return fmt.Errorf("%s is in the layout %s: %w", path, t.Layout(), err)
		}
	}
	return nil
}

// summarise prints an import's result to standard output, which has nothing else on it.
func (o Options) summarise(r *report, summary fmt.Stringer) error {
	r.flush()
	if o.JSON {
		return json.NewEncoder(os.Stdout).Encode(summary)
	}
	text := summary.String()
	if o.DryRun {
		text = "Dry run; nothing was changed. " + text
	}
	_, err := fmt.Println(text)
	return err
}

// peek asks what some listings mean now, and leaves no trace in the queue.
func peek(ctx context.Context, c *client.Client, channel string, listings []sku.Listing, use func(sku.Listing, *skumappingv1.ResolvedLine)) error {
	for chunk := range slices.Chunk(listings, resolveSize) {
		request := &skumappingv1.ResolveRequest{ChannelId: channel, LinesOnly: true, Peek: true}
		for _, listing := range chunk {
			request.Lines = append(request.Lines, &skumappingv1.ResolveRequest_Line{ListingSku: string(listing), Quantity: 1})
		}
		response, err := c.SKUMapping.Resolve(ctx, request)
		if err != nil {
			return err
		}
		for i, line := range response.GetLines() {
			use(chunk[i], line)
		}
	}
	return nil
}

// moneyOf reads an amount in the row's currency or, if it names none, in the one given.
func moneyOf(row *table.Row, field table.Field, currency string) *commonv1.Money {
	amount, code := row.Money(field, fieldCurrency, currency)
	if err := money.CheckCurrency(code); err != nil && row.Err() == nil {
		row.Fail("%v", err)
	}
	return &commonv1.Money{Amount: amount, Currency: code}
}
