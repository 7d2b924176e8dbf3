package transfer

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// TakesEvidence reports whether the transfer has a step ahead of it that needs some.
func (h Head) TakesEvidence() bool { return h.Allows(FileEvidence) }

// Allows reports whether a step is in order.
func (h Head) Allows(step Step) bool { return h.Admit(Command{Step: step}, h.UpdateTime) == nil }

// fileEvidence keeps what later steps will need. Only its form is checked here.
func (p *planner) fileEvidence() error {
	given := p.c
	if len(given.Containers) == 0 && given.Documents == (Documents{}) && given.ETA.IsZero() {
		return apierr.Invalid("containers", "or a document, a port or an eta is needed: there is nothing to file")
	}
	err := cmp.Or(checkNumbers(given.Containers), given.Documents.checkForm())
	if err != nil {
		return err
	}
	p.Containers = p.containersWith(given.Containers)
	p.Documents = p.Documents.with(given.Documents)
	switch {
	case given.ETA.IsZero():
		return nil
	case p.State == Draft || p.State == Dispatched:
		return p.setETA()
	default:
		return p.updateETA()
	}
}

// containersWith returns the given containers, each with the seal on file if it has none. With none
// given, those on file stand.
func (h Head) containersWith(given []Container) []Container {
	if len(given) == 0 {
		return h.Containers
	}
	containers := slices.Clone(given)
	for i, c := range containers {
		filed := slices.IndexFunc(h.Containers, func(other Container) bool { return other.Number == c.Number })
		if filed >= 0 {
			containers[i].Seal = cmp.Or(c.Seal, h.Containers[filed].Seal)
		}
	}
	return containers
}

// with lays the given documents over those on file.
func (d Documents) with(given Documents) Documents {
	return Documents{
		ExportDeclaration:  cmp.Or(given.ExportDeclaration, d.ExportDeclaration),
		BillOfLading:       cmp.Or(given.BillOfLading, d.BillOfLading),
		MasterBillOfLading: cmp.Or(given.MasterBillOfLading, d.MasterBillOfLading),
		AirWaybill:         cmp.Or(given.AirWaybill, d.AirWaybill),
		ConsignmentNote:    cmp.Or(given.ConsignmentNote, d.ConsignmentNote),
		TrackingNumber:     cmp.Or(given.TrackingNumber, d.TrackingNumber),
		PortOfLoading:      cmp.Or(given.PortOfLoading, d.PortOfLoading),
		PortOfDischarge:    cmp.Or(given.PortOfDischarge, d.PortOfDischarge),
		Release:            cmp.Or(given.Release, d.Release),
		DutyReceipt:        cmp.Or(given.DutyReceipt, d.DutyReceipt),
		DutyExemption:      cmp.Or(given.DutyExemption, d.DutyExemption),
	}
}

// Lacks names all the fields that a step needs and that are not on file, where a refusal names the first.
func (h Head) Lacks(step Step) []string {
	var fields []string
	need := func(field string, missing bool) {
		if missing {
			fields = append(fields, field)
		}
	}
	d := h.Documents
	switch step {
	case Dispatch:
		need("containers", h.Mode == Ocean && len(h.Containers) == 0)
		need("containers.seal", checkSeals(h.Containers) != nil)
	case Depart:
		transport, _ := d.transportDocument(h.Mode)
		need("export_declaration", h.declaredOut() && d.ExportDeclaration == "")
		need(transport.field, transport.text == "")
		need("eta", h.ETA.IsZero())
	case ClearCustoms:
		need("release_document", h.declaredIn() && d.Release == "")
		need("duty_receipt", h.CrossBorder && d.DutyReceipt == "" && d.DutyExemption == "")
	}
	return fields
}
