package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	// Buyers come at meanRate a second, give or take swing over each wave.
	meanRate, swing, wave = 3.0, 1.5, 7 * time.Minute
	buyerTick             = 100 * time.Millisecond
	clayPotsPerMinute     = 4

	choreInterval = 5 * time.Second
	packingTime   = 15 * time.Second
	// marketMemory is well beyond the slowest poll, which is Amazon's.
	marketMemory = 30 * time.Minute
	// maxAnomalyTickets are left for a visitor.
	maxAnomalyTickets = 5
)

// rota is where buyers go in turn. The first wants the clay teapot, which is mostly sold out.
var rota = []string{webShop, amazon, webShop, shopify, webShop, shopee, webShop, tiktok, webShop}

// quantities are how many a buyer takes.
var quantities = []int64{1, 1, 1, 2}

// trade is the seller's day: buyers order, and warehouses ship and restock. All that it needs to
// go on after a restart is in Tallyport.
type trade struct {
	*client.Client
	markets markets
	buyers  int
}

func (t *trade) run(ctx context.Context, log *slog.Logger) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	jobs.Go(func() { server.Every(ctx, log, "sample: buy", buyerTick, t.buy) })
	jobs.Go(func() { server.Every(ctx, log, "sample: ship", choreInterval, t.ship) })
	jobs.Go(func() { server.Every(ctx, log, "sample: restock", time.Minute, t.restock) })
	jobs.Go(func() { server.Every(ctx, log, "sample: review", time.Minute, t.review) })
}

func pick[T any](from []T) T { return from[rand.IntN(len(from))] }

// buy lets one buyer come, or none.
func (t *trade) buy(ctx context.Context) error {
	now := time.Now()
	rate := meanRate + swing*math.Sin(2*math.Pi*float64(now.Unix())/wave.Seconds())
	if rand.Float64() > rate*buyerTick.Seconds() {
		return nil
	}
	turn := t.buyers % len(rota)
	t.buyers++
	id, p, quantity := fmt.Sprint(now.UnixMilli()), pick(everyday), pick(quantities)
	if m, simulated := t.markets[rota[turn]]; simulated {
		m.Sell(simulator.Order{ID: id, Paid: true, Lines: []simulator.Line{{SKU: p.listing(), Quantity: quantity}}})
		return nil
	} else if turn == 0 {
		p, quantity = clayPot, 1
	}
	reserved, err := t.Inventory.Reserve(ctx, webOrder(id, p, quantity))
	switch soldOut := client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_INSUFFICIENT_STOCK; {
	case soldOut && turn == 0: // the id lets one batch in a minute
		return t.receive(ctx, fmt.Sprint("batch-", now.Truncate(time.Minute).Unix()), losAngeles, clayPot, clayPotsPerMinute)
	case err != nil:
		return err
	default:
		return report(ctx, t.Client, now, orderEvents(reserved.GetReservation())...)
	}
}

// ship sends the orders that are packed, and tells their marketplaces.
func (t *trade) ship(ctx context.Context) (failed error) {
	for _, channel := range channels {
		for r, err := range client.All(func(token string) (*inventoryv1.ListReservationsResponse, error) {
			return t.Inventory.ListReservations(ctx, &inventoryv1.ListReservationsRequest{
				ChannelId: channel.GetId(), State: inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED, PageToken: token,
			})
		}, (*inventoryv1.ListReservationsResponse).GetReservations) {
			if err != nil {
				return err
			} else if staged(r) || r.GetFrozen() || time.Since(r.GetCreateTime().AsTime()) < packingTime {
				continue
			}
			_, err := t.Inventory.ShipReservation(ctx, &inventoryv1.ShipReservationRequest{RequestId: "parcel", ChannelId: r.GetChannelId(), OrderId: r.GetOrderId()})
			if m, simulated := t.markets[r.GetChannelId()]; err == nil && simulated && m.Has(r.GetOrderId()) {
				m.Change(r.GetOrderId(), (*simulator.Order).Ship)
			}
			failed = cmp.Or(failed, err)
		}
	}
	for _, m := range t.markets {
		m.Forget(time.Now().Add(-marketMemory))
	}
	return failed
}

// restock tops up the staples that run low.
func (t *trade) restock(ctx context.Context) error {
	for _, warehouse := range selling {
		for _, p := range staples {
			got, err := t.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: p.sku})
			if err == nil && got.GetStock().GetAvailable() < fullShelf/2 {
				err = t.receive(ctx, fmt.Sprint("top-up-", got.GetStock().GetVersion()), warehouse, p, fullShelf)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trade) receive(ctx context.Context, request, warehouse string, p product, units int64) error {
	_, err := t.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: request, WarehouseId: warehouse, Sku: p.sku, Delta: units, Reason: "delivery from the supplier"})
	return err
}

// review dismisses all but the model's newest tickets. The buyers never do anything unusual.
func (t *trade) review(ctx context.Context) error {
	for _, channel := range channels {
		open, err := client.Collect(client.All(func(token string) (*reconciliationv1.ListTicketsResponse, error) {
			return t.Reconciliation.ListTickets(ctx, &reconciliationv1.ListTicketsRequest{
				ChannelId: channel.GetId(), State: reconciliationv1.TicketState_TICKET_STATE_NEEDS_REVIEW, PageToken: token,
			})
		}, (*reconciliationv1.ListTicketsResponse).GetTickets))
		open = slices.DeleteFunc(open, func(ticket *reconciliationv1.Ticket) bool {
			return ticket.GetKind() != reconciliationv1.FindingKind_FINDING_KIND_ANOMALY
		})
		for _, ticket := range open[:max(0, len(open)-maxAnomalyTickets)] {
			_, dismissErr := t.Reconciliation.DismissTicket(ctx, &reconciliationv1.DismissTicketRequest{RequestId: "review", TicketId: ticket.GetId(), Note: "the sample's ordinary traffic"})
			err = errors.Join(err, dismissErr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
