// Command tallyport runs Tallyport's services and the operator's commands.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/connect"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/demo"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/imports"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/reference"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/reports"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/run"
	"github.com/tallyport/tallyport/pkg/server"
)

type commands struct {
	Reference reference.Command `cmd:"" hidden:"" help:"Print docs/reference/settings.md."`

	Demo  demo.Command `cmd:"" help:"Tell a short story on a throwaway stack, and check it."`
	Dev   run.Dev      `cmd:"" setting:"" help:"Run every service with its own PostgreSQL, Redis and Temporal."`
	Serve run.Serve    `cmd:"" setting:"" help:"Run services against existing servers."`
	Token struct {
		Keygen operator.Keygen      `cmd:"" help:"Make the keys that sign and verify tokens."`
		Create operator.CreateToken `cmd:"" help:"Print a token with a role and a scope."`
		Show   operator.ShowToken   `cmd:"" help:"Print a token's id and claims, without verifying it."`
		Revoke operator.RevokeToken `cmd:"" help:"End one token, or all that a subject has."`
	} `cmd:"" help:"Make and revoke callers' tokens."`
	Warehouse struct {
		Set   operator.SetWarehouse   `cmd:"" help:"Create a warehouse, or change its name, time zone or minimum shelf life."`
		List  operator.ListWarehouses `cmd:"" help:"Print the warehouses."`
		Watch operator.WatchWarehouse `cmd:"" help:"Follow a warehouse's events, one JSON object a line."`
	} `cmd:"" help:"Set up and follow warehouses."`
	Stock struct {
		Import   imports.Stock         `cmd:"" help:"Apply a file of stock counts."`
		Export   imports.ExportStock   `cmd:"" help:"Write stock to a file that imports back."`
		List     operator.ListStock    `cmd:"" help:"Print stock rows."`
		Adjust   operator.AdjustStock  `cmd:"" help:"Book units that were gained or lost."`
		Assemble operator.AssembleKit  `cmd:"" help:"Pack components into kits, or unpack kits."`
		Regrade  operator.RegradeStock `cmd:"" help:"Move units between sellable, blocked and damaged, or scrap them."`
	} `cmd:"" help:"Import, export, list and correct stock."`
	Lots struct {
		List          operator.ListLots         `cmd:"" help:"Print lots, with their expiry dates."`
		Block         operator.BlockLot         `cmd:"" help:"Stop the sale of a lot everywhere."`
		Unblock       operator.UnblockLot       `cmd:"" help:"Let a blocked lot be sold again."`
		CorrectExpiry operator.CorrectLotExpiry `cmd:"" help:"Replace a lot's expiry date."`
		Trace         operator.TraceLot         `cmd:"" help:"Print the orders that got a lot, and where the rest is."`
	} `cmd:"" help:"List, block and trace lots."`
	Listings struct {
		Import imports.Listings       `cmd:"" help:"Set a channel's listings from a file."`
		Export imports.ExportListings `cmd:"" help:"Write a channel's listings to a file that imports back."`
	} `cmd:"" help:"Import and export listings."`
	Orders struct {
		Import   imports.Orders          `cmd:"" help:"Reserve the orders in files, in file order."`
		Export   imports.ExportOrders    `cmd:"" help:"Write orders to a file, or a warehouse's pick list."`
		Relocate operator.RelocateOrders `cmd:"" help:"Move open orders to another warehouse."`
	} `cmd:"" help:"Import, export and move orders."`
	Shipments struct {
		Import imports.Shipments `cmd:"" help:"Book the parcels that a warehouse has sent."`
	} `cmd:"" help:"Import shipments."`
	Returns struct {
		Import imports.Returns `cmd:"" help:"Book the goods that have come back."`
	} `cmd:"" help:"Import returns."`
	Transfer struct {
		Create    imports.Transfer        `cmd:"" help:"Create a transfer from a packing list."`
		Dispatch  imports.Dispatch        `cmd:"" help:"Report that the goods have left the origin's shelf."`
		Depart    imports.Depart          `cmd:"" help:"Report the departure, with its documents and ETA."`
		Clear     imports.Clear           `cmd:"" help:"Report the arrival, with customs' release."`
		Receive   imports.Receiving       `cmd:"" help:"Book a warehouse's receiving report or scans, or close the receiving."`
		PutAway   imports.PutAway         `cmd:"" help:"Make the goods that were received sellable."`
		List      operator.ListTransfers  `cmd:"" help:"Print open transfers, and what each waits for."`
		Show      operator.ShowTransfer   `cmd:"" help:"Print a transfer's lines, discrepancies and timeline."`
		File      imports.Evidence        `cmd:"" name:"file-evidence" help:"File containers, documents or an ETA for a transfer's steps ahead."`
		Events    imports.CarrierEvents   `cmd:"" name:"import-events" help:"Have transfers follow the DCSA events in files."`
		InTransit operator.GoodsInTransit `cmd:"" help:"Print the goods in transit, with their declared value."`
	} `cmd:"" help:"Create and follow transfers."`
	Purchase struct {
		Create  imports.Purchase       `cmd:"" help:"Create the purchase orders in a file."`
		Receive imports.Receipt        `cmd:"" help:"Put the deliveries in a file on the shelf."`
		Amend   imports.AmendPurchase  `cmd:"" help:"Change an order's ETA, supplier, lines or exchange rate."`
		Close   operator.ClosePurchase `cmd:"" help:"Stop waiting for the rest of an order, or cancel it."`
		List    operator.ListPurchases `cmd:"" help:"Print the orders that wait for goods."`
		Show    operator.ShowPurchase  `cmd:"" help:"Print an order's lines, receipts and timeline."`
	} `cmd:"" help:"Order goods from suppliers, and receive them."`
	Report struct {
		Stock      reports.Stock      `cmd:"" help:"Units and value on hand, blocked, damaged and in transit, as of any moment."`
		Movements  reports.Movements  `cmd:"" help:"How a period's opening stock became its closing stock."`
		Ledger     reports.Ledger     `cmd:"" help:"Every ledger entry of a period."`
		Sales      reports.Sales      `cmd:"" help:"Units sold and their cost, by day, channel and SKU."`
		Ageing     reports.Ageing     `cmd:"" help:"Stock by age, and lots by the time to their expiry."`
		LandedCost reports.LandedCost `cmd:"" help:"Each line of a transfer or purchase order, with its share of each charge."`

		Replenishment reports.Replenishment `cmd:"" help:"How many to send or buy, and by when. Its file imports as a transfer or a purchase order."`

		Status  reports.Status  `cmd:"" help:"Print how far the reporting service has read, and which months are closed."`
		Rebuild reports.Rebuild `cmd:"" help:"Have the reporting service drop its copy, and read everything again."`
	} `cmd:"" help:"Print a report, or write it to a file."`
	Month struct {
		Close  reports.CloseMonth  `cmd:"" help:"Fix the figures up to a month's end. What is learnt later is booked in the first open month."`
		Reopen reports.ReopenMonth `cmd:"" help:"Let a closed month, and those after it, change again."`
	} `cmd:"" help:"Close and reopen months."`
	Charge struct {
		Add  operator.AddCharge   `cmd:"" help:"Add freight, duty or the like to the cost of a transfer's or a purchase order's goods."`
		List operator.ListCharges `cmd:"" help:"Print charges."`
		Void operator.VoidCharge  `cmd:"" help:"Withdraw a charge."`
	} `cmd:"" help:"Book the bills that belong to the cost of goods."`
	LeadTime struct {
		Set    operator.SetLeadTime    `cmd:"" help:"Say how long goods take from a supplier or a warehouse, in place of what has been measured."`
		List   operator.ListLeadTimes  `cmd:"" help:"Print the lead times that are set."`
		Delete operator.DeleteLeadTime `cmd:"" help:"Go by what has been measured again."`
	} `cmd:"" help:"Set lead times for the replenishment report."`
	Statement struct {
		Import imports.Statement `cmd:"" help:"Match a finance statement against refunds and coupons."`
	} `cmd:"" help:"Import finance statements."`
	Channel struct {
		Connect    connect.Command            `cmd:"" help:"Take a channel from its app's key and secret to a dry run, or authorise it again."`
		SetSecret  connect.SetSecret          `cmd:"" help:"Give channels their app's new secret."`
		Status     operator.ChannelStatus     `cmd:"" help:"Print how far behind each channel is, and why."`
		Figures    operator.ChannelFigures    `cmd:"" help:"Print what a channel's listings should show, and what they do."`
		Preview    operator.ChannelPreview    `cmd:"" help:"Print what going live will change."`
		Live       operator.ChannelLive       `cmd:"" help:"Start writing a channel's figures, also after a pause or a close."`
		DryRun     operator.ChannelDryRun     `cmd:"" help:"Bring a channel's orders in and read its figures, but write none."`
		Pause      operator.ChannelPause      `cmd:"" help:"Stop every call to a channel's platform."`
		Close      operator.ChannelClose      `cmd:"" help:"Set a channel's listings to 0 and keep them there, while its orders still come in."`
		Disconnect operator.ChannelDisconnect `cmd:"" help:"Close a channel, wait for its last orders, and delete its connection."`
		Unmanaged  operator.ChannelUnmanaged  `cmd:"" help:"Choose whether a figure that Tallyport stops managing goes to zero, as by default, or is kept."`
	} `cmd:"" help:"Connect sales platforms, and follow the sync with them."`
	Model struct {
		Evaluate operator.Evaluate `cmd:"" help:"Print the isolation forest's area under the ROC curve on labelled data."`
	} `cmd:"" help:"Evaluate the anomaly model."`
	Audit operator.Audit `cmd:"" help:"Rebuild every balance, and fail on any difference."`

	Health  operator.Health `cmd:"" setting:"" help:"Fail unless a server is ready for calls."`
	Version printVersion    `cmd:"" help:"Print the version."`
}

func main() {
	server.TuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	command := kong.Parse(grammar(os.Args[1:]),
		kong.Name("tallyport"),
		kong.Description("One pool of stock, kept right across marketplaces and warehouses."),
		kong.DefaultEnvars("TALLYPORT"),
		kong.PostBuild(keepSettingsVariables),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)))
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "tallyport:", operator.Explain(err))
		os.Exit(1)
	}
}
