package api

import (
	"context"

	"google.golang.org/grpc"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reporting/internal/reorder"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func (s *Server) ReportReplenishment(request *reportingv1.ReportReplenishmentRequest, out grpc.ServerStreamingServer[reportingv1.ReportReplenishmentResponse]) error {
	var fields apierr.Fields
	selection := readSelection(&fields, request)
	if fields.Err() != nil {
		return fields.Err()
	}
	policy := policyOf(request)
	return report[*reportingv1.ReplenishmentRow, reportingv1.ReportReplenishmentResponse]{
		allowStale: request.GetAllowStale(),
		usesCopies: true,
		read: func(ctx context.Context, snapshot store.Snapshot, emit func(*reportingv1.ReplenishmentRow) error) error {
			return snapshot.Advise(ctx, selection.SKU, policy, func(advice *replenishment.Advice) error {
				isElsewhere := selection.Warehouse != "" && advice.Key.Warehouse != selection.Warehouse
				if isElsewhere || request.GetDueOnly() && advice.Quantity == 0 {
					return nil
				}
				return emit(reorder.Row(advice, policy))
			})
		},
		ifEmpty: func(ctx context.Context) error { return s.checkWarehouse(ctx, selection) },
		respond: func(heading *reportingv1.Heading, rows []*reportingv1.ReplenishmentRow) *reportingv1.ReportReplenishmentResponse {
			return &reportingv1.ReportReplenishmentResponse{Heading: heading, Rows: rows}
		},
	}.serve(s, out)
}

func policyOf(request *reportingv1.ReportReplenishmentRequest) replenishment.Policy {
	policy := replenishment.DefaultPolicy()
	for days, given := range map[*int]*int32{
		&policy.Window: request.WindowDays, &policy.Safety: request.SafetyDays, &policy.Cover: request.CoverDays,
		&policy.Review: request.ReviewDays, &policy.DefaultLead: request.DefaultLeadDays,
	} {
		if given != nil {
			*days = int(*given)
		}
	}
	return policy
}
