package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/sample"
)

// upWithSample runs the stack with the made-up seller as its client.
func (d *Dev) upWithSample(ctx context.Context) error {
	switch {
	case d.Server.TLSCert != "" || d.Server.Access.On():
		return errors.New("--sample calls the services without TLS or a token: load it without those settings, then start the same folder with them and without --sample")
	case d.Outside.OrderSystemAddress != "":
		return errors.New("--sample would ask your order system to refund made-up orders: leave out --order-system-address")
	case d.Money.ReportingCurrency != "USD":
		return errors.New("--sample has its costs and rates in USD: leave out --reporting-currency")
	}
	d.Sandbox = true
	ctx, stopSample := context.WithCancel(ctx)
	defer stopSample()
	// Once the sample runs, Ctrl-C stops it first, since it needs the stack to close its shops.
	serving, stopStack := context.WithCancel(context.WithoutCancel(ctx))
	defer stopStack()
	handOver := context.AfterFunc(ctx, stopStack)

	var selling errgroup.Group
	err := d.Up(serving, func(at Addresses) {
		handOver()
		selling.Go(func() error {
			defer stopStack()
			return sample.Run(ctx, at.GRPC, at.reconciliationDatabase, d.logger(), func() {
				d.welcome(at)
				fmt.Print("The sample is loaded: a made-up seller of tea ware, whose marketplaces and buyers are simulated.\n\n")
			})
		})
	})
	stopSample()
	if err = cmp.Or(err, selling.Wait()); errors.Is(err, sample.ErrNotEmpty) {
		return fmt.Errorf("%s %w: give --sample a folder of its own with --data-dir", d.DataDir, err)
	}
	return err
}
