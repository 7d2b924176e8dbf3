package operator

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"google.golang.org/protobuf/encoding/protojson"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// WatchWarehouse prints a warehouse's part of inventory's feed.
type WatchWarehouse struct {
	Remote   `embed:""`
	ID       string `arg:"" name:"warehouse" help:"The warehouse's id."`
	After    int64  `placeholder:"SEQUENCE" help:"Start after this event, and not at the oldest that is kept."`
	NoFollow bool   `help:"Stop at the last event so far."`
}

// Run says on standard error where to go on from, however it ends.
func (w *WatchWarehouse) Run(ctx context.Context) error {
	c, err := w.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	cursor, err := w.follow(ctx, c.Inventory)
	if cursor > 0 {
		fmt.Fprintf(os.Stderr, "to go on from here, pass --after %d\n", cursor)
	}
	if ctx.Err() != nil { // Ctrl-C is the usual way to stop
		return nil
	}
	return err
}

// follow returns the sequence that it got to, or 0 if it got nothing.
func (w *WatchWarehouse) follow(ctx context.Context, inventory inventoryv1.InventoryServiceClient) (cursor int64, err error) {
	stream, err := inventory.WatchEvents(ctx, &inventoryv1.WatchEventsRequest{WarehouseId: w.ID, AfterSequence: w.After})
	if err != nil {
		return 0, err
	}
	for {
		message, err := stream.Recv()
		if err != nil {
			return cursor, err
		}
		if message.GetEvent() == nil {
			cursor = message.GetHeartbeat().GetHeadSequence()
			if w.NoFollow {
				return cursor, nil
			}
			continue
		}
		err = printEvent(message.GetEvent())
		if err != nil {
			return cursor, err
		}
		cursor = message.GetEvent().GetSequence()
	}
}

func printEvent(event *inventoryv1.Event) error {
	text, err := protojson.Marshal(event)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(json.RawMessage(text)) // which takes out protojson's random spaces
}
