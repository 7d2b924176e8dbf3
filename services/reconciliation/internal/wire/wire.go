// Package wire gives reconciliation's values their public form, for answers and events alike.
package wire

import (
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

var (
	Kinds         = enum.Map[finding.Kind, reconciliationv1.FindingKind]()
	FindingStates = enum.Map[finding.State, reconciliationv1.FindingState]()
)

func Finding(f finding.Record) *reconciliationv1.Finding {
	return &reconciliationv1.Finding{
		Id: f.ID, Kind: Kinds.Proto(f.Kind), State: FindingStates.Proto(f.State), ChannelId: string(f.Channel), OrderId: string(f.Order),
		Sku: string(f.SKU), WarehouseId: string(f.Warehouse), Summary: f.Summary, Evidence: f.Evidence, Dismissal: f.Dismissal,
		CreateTime: stamp.Proto(f.CreateTime), UpdateTime: stamp.Proto(f.UpdateTime),
	}
}

func FindingEvent(f finding.Record) *reconciliationv1.Event {
	return &reconciliationv1.Event{Payload: &reconciliationv1.Event_FindingChanged{FindingChanged: Finding(f)}}
}
