package operator

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

// printFBA writes the lines that follow the table for a channel that uses FBA.
func printFBA(notes *bytes.Buffer, status *channelsyncv1.ChannelStatus) {
	note := func(format string, args ...any) {
		fmt.Fprintf(notes, "%s: %s\n", status.GetChannelId(), fmt.Sprintf(format, args...))
	}
	fba := status.GetFba()
	if fba.GetProblem() != "" {
		note("%s", fba.GetProblem())
	}
	for _, w := range fba.GetWarehouses() {
		if w.GetCountTime() != nil {
			note("FBA stock in %s was counted %s ago", w.GetWarehouseId(), ageOf(w.GetCountTime()))
		}
		if w.GetError() != "" {
			note("FBA stock in %s cannot be counted: %s", w.GetWarehouseId(), w.GetError())
		}
		if w.GetUnmappedListings() > 0 {
			note("listings whose FBA stock waits for a mapping: %d (%s)", w.GetUnmappedListings(), strings.Join(w.GetUnmappedListingSkus(), ", "))
		}
	}
	if fba.GetSalesTime() != nil {
		note("FBA sales are in up to %s ago", ageOf(fba.GetSalesTime()))
	}
	if fba.GetSalesError() != "" {
		note("FBA sales are missing: %s", fba.GetSalesError())
	}
	if fba.GetWaitingSales() > 0 {
		note("FBA sales that wait: %d, such as for %s", fba.GetWaitingSales(), fba.GetWaitingFor())
	}
}

func ageOf(at *timestamppb.Timestamp) time.Duration {
	return time.Since(at.AsTime()).Round(time.Second)
}
