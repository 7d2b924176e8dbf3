package imports

import (
	"context"
	"errors"
	"fmt"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// Receiving books a warehouse's receiving report, put-away list or scans against a transfer.
type Receiving struct {
	File             string    `arg:"" optional:"" help:"A file with the columns sku and received, and perhaps damaged, put away, lot, expiry, receipt and carton; or FBA's list of what was shipped and received."`
	ID               string    `required:"" placeholder:"ID" help:"The transfer."`
	Close            bool      `help:"Nothing more will come: compare all that came with what was sent."`
	PutAway          bool      `help:"The good units are on the shelf, and can be sold."`
	Counts           reckoning `enum:",part,so-far" default:"" placeholder:"WHAT" help:"What the figures are, if the file does not say: one part, or all so-far."`
	Replace          bool      `help:"These totals or scans correct those that are booked, and may be lower."`
	Number           string    `name:"receipt" placeholder:"NUMBER" help:"The part's own number, if the file has none. It tells two equal parts apart."`
	Shipment         string    `placeholder:"ID" help:"The transfer's shipment, if the file has several."`
	Channel          string    `placeholder:"ID" help:"The channel whose listings an FBA file names."`
	ReceivedAt       string    `placeholder:"TIME" help:"When the goods reached the shelf, or now, in place of the file's time."`
	DateConfirmed    bool      `help:"The time is right, though it is more than a week before the transfer arrived."`
	InventoryAddress string    `placeholder:"ADDR" help:"Where inventory listens, if not at --address. Lot numbers, and a date with no time of day, are checked against it."`
	Times            `embed:""`
	Options          `embed:""`
}

type receivingSummary struct {
	// Units and Damaged are the file's. The rest is the whole transfer's, afterwards.
	Units   int64 `json:"units"`
	Damaged int64 `json:"damaged"`
	// Repeated counts the file's parts that were booked before.
	Repeated int `json:"repeated"`
	standing
}

func (s receivingSummary) String() string {
	text := fmt.Sprintf("Units in the file: %d. Damaged: %d. ", s.Units, s.Damaged)
	if s.Repeated > 0 {
		text += fmt.Sprintf("Parts that were booked before, and not again: %d; if one is another delivery, give it its own number with --receipt. ", s.Repeated)
	}
	return text + s.standing.String()
}

func (c *Receiving) Run(ctx context.Context) error {
	if c.File == "" && !c.Close {
		return errors.New("give a file, or --close")
	}
	r := newReport()
	defer r.flush()
	f, err := c.readReport(r)
	if err != nil {
		return err
	}
	to, err := c.ConnectSplit(client.Addresses{Inventory: c.InventoryAddress, SKUMapping: c.SKUMappingAddress})
	if err != nil {
		return err
	}
	defer to.Close()
	story, err := operator.ReadTransfer(ctx, to, c.ID)
	if err != nil {
		return err
	}
	err = f.identify(ctx, to, story.GetTransfer())
	if err != nil {
		return err
	}
	b := newBooking(f, to, story)
	err = b.prepare(ctx)
	if err != nil {
		return err
	}
	summary := b.summary()
	if !c.DryRun {
		err = b.send(ctx)
		if err != nil {
			return err
		}
	}
	summary.standing = standingOf(b.transfer)
	return c.summarise(r, summary)
}

// standing is where a transfer and its units are.
type standing struct {
	ID          string `json:"id"`
	State       string `json:"state"`
	Underway    int64  `json:"underway"`
	Ready       int64  `json:"ready"`
	Quarantined int64  `json:"quarantined"`
	PutAway     int64  `json:"put_away"`
	NextStep    string `json:"next_step"`
}

func standingOf(t *transferv1.Transfer) standing {
	s := standing{ID: t.GetId(), State: operator.StateOf(t.GetState()), NextStep: t.GetNextStep()}
	for _, l := range t.GetLines() {
		s.Underway += l.GetUnderway()
		s.Ready += l.GetReceiving()
		s.Quarantined += l.GetQuarantined()
		s.PutAway += l.GetPutAway()
	}
	return s
}

func (s standing) String() string {
	text := fmt.Sprintf("Transfer %s: %s. Under way: %d. Ready to put away: %d. In quarantine: %d. Put away: %d.",
		s.ID, s.State, s.Underway, s.Ready, s.Quarantined, s.PutAway)
	if s.NextStep != "" {
		text += " Next: " + s.NextStep + "."
	}
	return text
}
