package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// targets are what the project aims at. A miss is printed, and fails nothing: a benchmark is not a test.
var targets = []struct {
	name    string
	atLeast bool
	limit   float64
}{
	{"hot_vs_lua", true, 0.7},
	{"hot_vs_row_lock", true, 15},
	{"client_hot_vs_lua", true, 1},
	{"client_hot_vs_row_lock", true, 20},
	{"real_vs_row_lock", true, 2.5},
	{"sold_out_vs_update", true, 1.3},
	{"tallyport_p50_ms", false, 2},
	{"p99_vs_update", false, 1.25},
	{"held_lock_probe_p99_ms", false, 250},
	{"held_lock_probe_refused", false, 0},
	{"flood_8_probe_p99_ms", false, 250},
	{"flood_8_probe_refused", false, 0},
	{"flood_64_probe_p99_ms", false, 250},
	{"flood_64_probe_refused", false, 0},
	{"batch_vs_empty", true, 1},
	{"large_vs_small", true, 0.8},
	{"peak_mb", false, 200},
	{"expiry_worst_ms", false, 1000},
	{"edit_worst_ms", false, 1000},
	{"reassign_vs_update", true, 0.5},
	{"transfer_20000_seconds", false, 30},
	{"transfer_history_10x_scans", false, 1.05},
	{"intake_events_per_second", true, 10_000},
	{"finding_p99_ms", false, 1000},
	{"frozen_worst_ms", false, 3000},
	{"refunded_worst_ms", false, 5000},
	{"burst_vs_quiet", true, 0.8},
	{"sell_out_p99_ms", false, 500},
	{"tallyport_oversold", false, 20},
	{"tallyport_unsold", false, 20},
	{"tallyport_uneven_oversold", false, 20},
	{"tallyport_uneven_unsold", false, 20},
	{"tallyport_no_amazon_oversold", false, 20},
	{"tallyport_no_amazon_unsold", false, 20},
	{"listing_cost_vs_sku", false, 1.1},
	{"import_100k_seconds", false, 30},
	{"import_100k_command_mb", false, 300},
	{"import_100k_server_mb", false, 300},
	{"reporting_rebuild_seconds", false, 600},
	{"reporting_slowest_seconds", false, 10},
	{"reporting_ledger_all_seconds", false, 10},
	{"reporting_most_command_mb", false, 300},
	{"reporting_most_service_mb", false, 300},
	{"reporting_worst_growth", false, 10},
	{"following_vs_stopped", true, 0.8},
}

// report prints figures as they come, and keeps them for the JSON file.
type report struct {
	Setup string `json:"setup"`
	// Ratios are of medians, with Tallyport's on top.
	Ratios map[string]float64 `json:"ratios"`
	// Rates has the calls a second of every run.
	Rates   map[string][]float64 `json:"rates"`
	Figures map[string]float64   `json:"figures"`
	// Channels is how the marketplaces' sale ended on default settings.
	Channels *channelFigures `json:"channels,omitzero"`
}

type channelFigures struct {
	Oversold int64 `json:"oversold"`
	Unsold   int64 `json:"unsold"`
}

func newReport(ctx context.Context, b *bench) (*report, error) {
	var version, fsync, synchronous string
	err := b.postgres.QueryRow(ctx, "SELECT current_setting('server_version'), current_setting('fsync'), current_setting('synchronous_commit')").Scan(&version, &fsync, &synchronous)
	r := &report{Ratios: map[string]float64{}, Rates: map[string][]float64{}, Figures: map[string]float64{}}
	r.Setup = fmt.Sprintf("%d cores, %s, PostgreSQL %s (fsync %s, synchronous_commit %s), %d callers, median of %d runs of %s",
		runtime.NumCPU(), runtime.Version(), version, fsync, synchronous, b.Callers, b.Rounds, b.Duration)
	fmt.Println(r.Setup)
	return r, err
}

// rate and ratio share a line, which their caller ends.
func (r *report) rate(name, title string, runs []float64) {
	r.Rates[name] = runs
	fmt.Printf("  %-34s %7.0f/s  (%6.0f to %6.0f)", title, median(runs), slices.Min(runs), slices.Max(runs))
}

func (r *report) ratio(name string, value float64) {
	r.Ratios[name] = value
	fmt.Printf("  %s %.2f", name, value)
}

func (r *report) figure(name, title string, value float64) {
	r.Figures[name] = value
	if strings.HasSuffix(name, "_peak_mb") {
		r.Figures["peak_mb"] = max(r.Figures["peak_mb"], value)
	}
	fmt.Printf("  %-34s %9.2f\n", title, value)
}

func (r *report) finish(path string) error {
	fmt.Println("\nTargets")
	for _, target := range targets {
		value, measured := r.Ratios[target.name]
		if !measured {
			value, measured = r.Figures[target.name]
		}
		if !measured {
			continue
		}
		bound, verdict := "at most", "MISSED"
		if target.atLeast {
			bound = "at least"
		}
		if value == target.limit || value > target.limit == target.atLeast {
			verdict = "met"
		}
		fmt.Printf("  %-34s %9.2f  %s %g: %s\n", target.name, value, bound, target.limit, verdict)
	}
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	fmt.Printf("\nEvery run passed its audit. The figures are in %s.\n", path)
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
