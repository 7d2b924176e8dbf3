package imports

import (
	"context"
	"fmt"
	"iter"
	"os"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

var unmappedHeader = []string{"listing", "sku", "quantity", "title", "suggestion", "times ordered"}

func unmappedListings(ctx context.Context, c *client.Client, channel string) iter.Seq2[*skumappingv1.UnmappedListing, error] {
	return client.All(func(token string) (*skumappingv1.ListUnmappedListingsResponse, error) {
		return c.SKUMapping.ListUnmappedListings(ctx, &skumappingv1.ListUnmappedListingsRequest{ChannelId: channel, PageToken: token})
	}, (*skumappingv1.ListUnmappedListingsResponse).GetUnmappedListings)
}

// unmappedRows leaves sku blank, so that no suggestion is imported unless a person has copied it there.
func unmappedRows(l *skumappingv1.UnmappedListing) [][]table.Cell {
	var best string
	if len(l.GetSuggestions()) > 0 {
		best = l.GetSuggestions()[0].GetSku()
	}
	return [][]table.Cell{{
		table.Text(l.GetListingSku()), table.Text(""), table.Number(1), table.Text(l.GetTitle()), table.Text(best), table.Number(l.GetSeenCount()),
	}}
}

// noteUnmapped says so if an export has left out listings that wait in the queue.
func noteUnmapped(ctx context.Context, c *client.Client, channel string) error {
	queue, err := c.SKUMapping.ListUnmappedListings(ctx, &skumappingv1.ListUnmappedListingsRequest{ChannelId: channel, PageSize: 1})
	if len(queue.GetUnmappedListings()) > 0 {
		fmt.Fprintln(os.Stderr, "The channel also has unmapped listings, which --unmapped writes.")
	}
	return err
}
