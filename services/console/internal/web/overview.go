package web

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/console/internal/chart"
)

const (
	chartSpan, shortestSpan = 30 * time.Minute, 5 * time.Minute
	// A count stops at one page of a list, and then reads "1,000+".
	maxCounted = 1000
	maxBars    = 5
	// Replicas save their counts every 2 s, so a minute that has just begun says nothing yet.
	youngestMinute = 10 * time.Second
	worryingLag    = time.Minute
)

// gauge is a headline figure, and the bars behind it.
type gauge struct {
	Figure string
	Alarm  bool
	Bars   []chart.Bar
}

type traffic struct {
	Accepted, Refused string
	Chart             chart.Lines
}

type anomalies struct {
	Channels []string
	Model    *reconciliationv1.Model
	Latest   string
	Chart    chart.Lines
}

func overview(v *visit) {
	now := time.Now()
	v.narrow("channel", access.ByChannel)
	v.narrow("warehouse", access.ByWarehouse)
	v.narrowRoute()
	v.show("overview", struct {
		Traffic                         *panel[traffic]
		Shortfalls, Stuck, Tickets, Lag *panel[gauge]
		Anomalies                       *panel[anomalies]
	}{v.traffic(now), v.shortfalls(), v.stuckTransfers(now), v.openTickets(), v.channelLag(), v.anomalies(now)})
}

func (v *visit) traffic(now time.Time) *panel[traffic] {
	stats := call(v, v.Inventory.GetTrafficStats, &inventoryv1.GetTrafficStatsRequest{ChannelId: v.Get("channel"), StartTime: timestamppb.New(now.Add(-chartSpan))})
	return then(v, stats, func(stats *inventoryv1.GetTrafficStatsResponse) (traffic, *problem) {
		accepted, refused := chart.Series{Name: "Accepted", Tone: "info"}, chart.Series{Name: "Refused", Tone: "bad"}
		// The chart starts where the orders do, so that a new installation's first minutes fill it.
		from := now.Add(-shortestSpan).Truncate(time.Minute)
		if all := stats.GetStats(); len(all) > 0 && all[0].GetMinute().AsTime().Before(from) {
			from = all[0].GetMinute().AsTime()
		}
		var taken, turnedAway float64
		for minute := from; now.Sub(minute) >= youngestMinute; minute = minute.Add(time.Minute) {
			lasted := min(time.Minute, now.Sub(minute))
			taken, turnedAway = 0, 0
			for _, s := range stats.GetStats() {
				if s.GetMinute().AsTime().Equal(minute) {
					taken += float64(s.GetAccepted()) / lasted.Seconds()
					turnedAway += float64(s.GetSoldOut()+s.GetRefused()+s.GetFailed()) / lasted.Seconds()
				}
			}
			accepted.Points = append(accepted.Points, chart.Point{Time: minute.Add(lasted), Value: taken})
			refused.Points = append(refused.Points, chart.Point{Time: minute.Add(lasted), Value: turnedAway})
		}
		return traffic{fmt.Sprintf("%.1f", taken), fmt.Sprintf("%.1f", turnedAway), chart.Over(from.Add(time.Minute), now, 1, accepted, refused)}, nil
	})
}

// worst is a gauge of how many bars there are, with the longest few.
func worst(bars []chart.Bar, nextPage string) gauge {
	slices.SortStableFunc(bars, func(a, b chart.Bar) int { return cmp.Compare(b.Value, a.Value) })
	return gauge{Figure: counted(len(bars), nextPage), Alarm: len(bars) > 0, Bars: chart.Scale(bars[:min(maxBars, len(bars))], 1)}
}

func counted(n int, nextPage string) string {
	if nextPage != "" {
		return grouped(int64(n)) + "+"
	}
	return grouped(int64(n))
}

func (v *visit) shortfalls() *panel[gauge] {
	short := call(v, v.Inventory.ListStock, &inventoryv1.ListStockRequest{WarehouseId: v.Get("warehouse"), ShortfallOnly: true, PageSize: maxCounted})
	return then(v, short, func(short *inventoryv1.ListStockResponse) (gauge, *problem) {
		var bars []chart.Bar
		for _, row := range short.GetStocks() {
			bars = append(bars, chart.Bar{
				Label: row.GetSku() + " · " + row.GetWarehouseId(), Link: link("/stock/sku", "sku", row.GetSku()),
				Value: float64(row.GetShortfall()), Text: grouped(row.GetShortfall()), Tone: "bad",
			})
		}
		return worst(bars, short.GetNextPageToken()), nil
	})
}

func (v *visit) stuckTransfers(now time.Time) *panel[gauge] {
	request := v.route()
	request.StuckOnly, request.PageSize = true, maxCounted
	return then(v, call(v, v.Transfer.ListTransfers, request), func(stuck *transferv1.ListTransfersResponse) (gauge, *problem) {
		var bars []chart.Bar
		for _, t := range stuck.GetTransfers() {
			overdue := max(0, now.Sub(t.GetDueTime().AsTime()))
			bars = append(bars, chart.Bar{Label: t.GetId(), Link: link("/transfers/transfer", "id", t.GetId()), Value: overdue.Seconds(), Text: brief(v.Language, overdue), Tone: "warn"})
		}
		return worst(bars, stuck.GetNextPageToken()), nil
	})
}

func (v *visit) openTickets() *panel[gauge] {
	open := call(v, v.Reconciliation.ListTickets, &reconciliationv1.ListTicketsRequest{ChannelId: v.Get("channel"), OpenOnly: true, PageSize: maxCounted})
	return then(v, open, func(open *reconciliationv1.ListTicketsResponse) (gauge, *problem) {
		counts := map[reconciliationv1.TicketState]int{}
		for _, ticket := range open.GetTickets() {
			counts[ticket.GetState()]++
		}
		var bars []chart.Bar
		for _, state := range openTicketStates {
			bars = append(bars, chart.Bar{
				Label: v.Language.Name(state), Link: link("/tickets", "state", state.String()),
				Value: float64(counts[state]), Text: counted(counts[state], open.GetNextPageToken()), Tone: tone(state),
			})
		}
		return gauge{Figure: counted(len(open.GetTickets()), open.GetNextPageToken()), Bars: chart.Scale(bars, 1)}, nil
	})
}

// channelLag is the longer of how long a figure has waited to go out, and an order to come in.
func (v *visit) channelLag() *panel[gauge] {
	page := func(token string) *channelsyncv1.ListConnectionsRequest {
		return &channelsyncv1.ListConnectionsRequest{PageSize: channelsPerPage, PageToken: token}
	}
	connected := inScope(v, v.ChannelSync.ListConnections, page, func(all *channelsyncv1.ListConnectionsResponse) []string {
		return each(all.GetConnections(), (*channelsyncv1.Connection).GetChannelId)
	})
	return then(v, connected, func(channels []string) (gauge, *problem) {
		statuses, failed := gather(v, channels, v.ChannelSync.GetChannelStatus, func(id string) *channelsyncv1.GetChannelStatusRequest {
			return &channelsyncv1.GetChannelStatusRequest{ChannelId: id}
		})
		var bars []chart.Bar
		var longest time.Duration
		for _, status := range each(statuses, (*channelsyncv1.GetChannelStatusResponse).GetStatus) {
			if status.GetMode() == channelsyncv1.Mode_MODE_LIVE {
				lag := max(status.GetOldestUnsentAge().AsDuration(), status.GetOrderLag().AsDuration())
				bar := chart.Bar{Label: status.GetChannelId(), Value: lag.Seconds(), Text: brief(v.Language, lag), Tone: "info"}
				if lag > worryingLag {
					bar.Tone = "bad"
				}
				bars, longest = append(bars, bar), max(longest, lag)
			}
		}
		if bars == nil {
			return gauge{Figure: "–"}, failed
		}
		return gauge{Figure: brief(v.Language, longest), Alarm: longest > worryingLag, Bars: chart.Scale(worst(bars, "").Bars, worryingLag.Seconds())}, failed
	})
}

// anomalies charts the channel that is asked for, or else the first that has a model.
func (v *visit) anomalies(now time.Time) *panel[anomalies] {
	policy := call(v, v.Reconciliation.GetPolicy, &reconciliationv1.GetPolicyRequest{})
	return then(v, v.channels(), func(channels []string) (a anomalies, failed *problem) {
		models, failed := gather(v, channels, v.Reconciliation.GetModel, func(id string) *reconciliationv1.GetModelRequest {
			return &reconciliationv1.GetModelRequest{ChannelId: id}
		})
		for _, model := range each(models, (*reconciliationv1.GetModelResponse).GetModel) {
			a.Channels = append(a.Channels, model.GetChannelId())
			if asked := v.Get("scores"); a.Model == nil || model.GetChannelId() == asked || asked == "" && a.Model.GetVersion() == 0 && model.GetVersion() > 0 {
				a.Model = model
			}
		}
		if failed = cmp.Or(failed, policy.Problem()); failed != nil || a.Model == nil {
			return a, failed
		}
		minutes := call(v, v.Reconciliation.ListMinutes, &reconciliationv1.ListMinutesRequest{ChannelId: a.Model.GetChannelId(), PageSize: int32(chartSpan.Minutes())})
		scores := chart.Series{Name: "Score", Tone: "info"}
		for _, minute := range slices.Backward(minutes.Data().GetMinutes()) {
			if minute.Score != nil {
				scores.Points = append(scores.Points, chart.Point{Time: minute.GetStartTime().AsTime().Add(time.Minute), Value: minute.GetScore()})
				a.Latest = fmt.Sprintf("%.2f", minute.GetScore())
			}
		}
		from, threshold := now.Add(-chartSpan), cmp.Or(a.Model.GetThreshold(), policy.Data().GetPolicy().GetAnomalyThreshold())
		a.Chart = chart.Over(from, now, 1, scores, chart.Series{Name: "Threshold", Tone: "limit", Points: []chart.Point{{Time: from, Value: threshold}, {Time: now, Value: threshold}}})
		return a, minutes.Problem()
	})
}
