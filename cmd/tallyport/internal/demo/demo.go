// Package demo tells Tallyport's story through its public API, on a throwaway stack, and checks
// every figure that it prints.
package demo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/run"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
)

// chapter is one part of the story. Each starts where the one before it ended.
type chapter struct {
	title string
	tell  func(context.Context, *client.Client) error
}

var chapters = []chapter{
	{"A seller with one warehouse and four channels", openShop},
	{"Forty orders race for the last units", race},
	{"A parcel changes riders, and the first one reports too late", deliver},
	{"A container brings more across the Pacific", restock},
	{"Face cream is bought, and sold before it comes", purchase},
	{"One of its lots is recalled", recall},
	{"A live sale turns out to be oversold", oversell},
	{"Four marketplaces are told what is left", keepInStep},
	{"The books balance", audit},
}

// Command runs the demo.
type Command struct{}

func (Command) Run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "tallyport-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fmt.Println("Starting PostgreSQL, Redis, Temporal and the services. The seller is made up; the servers are real.")

	dev := run.Dev{DataDir: dir, Sandbox: true, Settings: run.Settings{
		Server: server.Config{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0"}, LogLevel: slog.LevelError, LogFormat: "text",
	}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ready, stopped := make(chan run.Addresses, 1), make(chan error, 1)
	go func() { stopped <- dev.Up(ctx, func(at run.Addresses) { ready <- at }) }()
	select {
	case err := <-stopped:
		return err
	case at := <-ready:
		err := tell(ctx, at.GRPC)
		stop()
		return errors.Join(err, <-stopped)
	}
}

func tell(ctx context.Context, address string) error {
	c, err := client.New(address, client.WithCaller("demo"))
	if err != nil {
		return err
	}
	defer c.Close()
	for i, chapter := range chapters {
		fmt.Printf("\n%d. %s\n\n", i+1, chapter.title)
		if err := chapter.tell(ctx, c); err != nil {
			return err
		}
	}
	fmt.Println("\nEvery check passed. To keep a stack running: bin/tallyport dev")
	return nil
}

func say(format string, args ...any) { fmt.Printf("   "+format+"\n", args...) }

// check prints a claim, and fails the demo unless it holds.
func check(holds bool, format string, args ...any) error {
	claim := fmt.Sprintf(format, args...)
	if !holds {
		return fmt.Errorf("this should hold but does not: %s", claim)
	}
	say("ok: %s", claim)
	return nil
}

// await reports whether something comes to hold within a minute.
func await(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// checkRefused prints what a call was told, and fails the demo unless that was for the reason.
func checkRefused(err error, reason commonv1.ErrorReason, what string) error {
	return check(client.Reason(err) == reason, "%s is refused: %s", what, status.Convert(err).Message())
}

func audit(ctx context.Context, c *client.Client) error {
	result, err := c.Inventory.Audit(ctx, &inventoryv1.AuditRequest{})
	if err != nil {
		return err
	}
	return check(result.GetDifferenceCount() == 0, "%d ledger entries and %d open reservations rebuild every balance",
		result.GetLedgerEntries(), result.GetOpenReservations())
}
