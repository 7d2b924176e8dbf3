package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// byListing compares orders that name a cached listing with the same orders by master SKU.
func (b *bench) byListing(ctx context.Context) error {
	fmt.Println("\nOrders over 1,000 SKUs, by listing and by master SKU")
	listed, plain := spread("by_listing", "By listing", 1000, 0).apart(), spread("by_sku", "By master SKU", 1000, 0).apart()
	for i := range listed.orders {
		listed.orders[i].listing = fmt.Sprint("listing-", i)
	}
	rates, err := b.versus(ctx, nil, listed, plain)
	if err == nil {
		b.report.ratio("listing_cost_vs_sku", rates[1]/rates[0])
		fmt.Println()
	}
	return err
}

// importListings times the command on files of two sizes, beside one call for each listing.
func (b *bench) importListings(ctx context.Context) error {
	fmt.Println("\nImporting listings, one in ten a kit")
	small, err := b.timeImport(ctx, "import_100k", 100_000)
	if err != nil {
		return err
	}
	large, err := b.timeImport(ctx, "import_1m", 1_000_000)
	if err != nil {
		return err
	}
	var r running
	defer r.stop()
	if err := b.serve(ctx, &r, false); err != nil {
		return err
	}
	n := 0
	single, err := closedLoop(ctx, 1, b.Duration, func(ctx context.Context) error {
		n++
		_, err := r.client.SKUMapping.SetListing(ctx, &skumappingv1.SetListingRequest{Listing: &skumappingv1.Listing{
			ChannelId: channel, ListingSku: listingName(n), Title: listingTitle(n),
			Components: []*skumappingv1.Component{{Part: &skumappingv1.Component_Sku{Sku: skuName(n)}, Quantity: 1}},
		}})
		return err
	})
	b.report.rate("set_listing", "One SetListing call each", []float64{single})
	b.report.ratio("import_vs_set_listing", small/single)
	b.report.ratio("import_1m_vs_100k", large/small)
	fmt.Println()
	return err
}

// Sellers' SKUs are in no order.
func listingName(n int) string { return fmt.Sprintf("L-%08X", uint32(n)*0x9E3779B1) }
func listingTitle(n int) string {
	return fmt.Sprintf("Stoneware mug with a bamboo lid, 350 ml, pattern %d", n)
}

func writeListings(path string, listings int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "listing,part,sku,quantity,title,asin")
	for n := range listings {
		fmt.Fprintf(out, "%s,1,%s,1,%q,B%09d\n", listingName(n), skuName(n/4), listingTitle(n), n)
		if n%10 == 0 {
			fmt.Fprintf(out, "%s,2,LID,2,,\n", listingName(n))
		}
	}
	return errors.Join(out.Flush(), file.Close())
}

// timeImport returns the listings imported each second, into an empty catalog.
func (b *bench) timeImport(ctx context.Context, name string, listings int) (float64, error) {
	path := filepath.Join(b.dir, name+".csv")
	if err := writeListings(path, listings); err != nil {
		return 0, err
	}
	var r running
	defer r.stop()
	token, err := b.token(access.Operator, nil)
	if err := errors.Join(err, b.serve(ctx, &r, false)); err != nil {
		return 0, err
	}
	err = openShop(ctx, r.client.Inventory)
	if err != nil {
		return 0, err
	}

	start := time.Now()
	peak, err := runMeasured(exec.CommandContext(ctx, b.binary, "listings", "import", path, "--channel", channel, "--address", r.process.Address, "--token", token))
	seconds := time.Since(start).Seconds()
	if err != nil {
		return 0, err
	}
	b.report.figure(name+"_seconds", fmt.Sprint(listings, " listings, seconds"), seconds)
	b.report.figure(name+"_command_mb", "  the command's peak memory, MB", peak)
	b.report.figure(name+"_server_mb", "  the server's peak memory, MB", r.process.PeakMegabytes())
	return float64(listings) / seconds, auditListings(ctx, r.client, listings)
}

func runMeasured(cmd *exec.Cmd) (peakMegabytes float64, err error) {
	var output strings.Builder
	cmd.Stderr = &output
	if cmd.Stdout == nil {
		cmd.Stdout = &output
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	// The exit status has a peak too, but it counts the memory of the process that forked.
	for {
		select {
		case err := <-exited:
			if err != nil {
				err = fmt.Errorf("%w: %.2000s", err, output.String())
			}
			return peakMegabytes, err
		case <-time.After(20 * time.Millisecond):
			peakMegabytes = max(peakMegabytes, rig.PeakMegabytes(cmd.Process.Pid))
		}
	}
}

func auditListings(ctx context.Context, c *client.Client, want int) error {
	stored := 0
	for _, err := range client.All(func(token string) (*skumappingv1.ListListingsResponse, error) {
		return c.SKUMapping.ListListings(ctx, &skumappingv1.ListListingsRequest{PageSize: 1000, PageToken: token})
	}, (*skumappingv1.ListListingsResponse).GetListings) {
		if err != nil {
			return err
		}
		stored++
	}
	if stored != want {
		return fmt.Errorf("%d listings are stored, not %d", stored, want)
	}
	return nil
}
