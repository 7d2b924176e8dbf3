package api

import (
	"errors"
	"fmt"
	"strings"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

func merge(fields *apierr.Fields, list string, counts []transfer.Count) []transfer.Count {
	merged, err := transfer.Merge(list, counts)
	invalid, refused := errors.AsType[*apierr.InvalidError](err)
	if refused {
		fields.Fail(invalid.Field, "%s", invalid.Problem)
	}
	return merged
}

// packingList returns the lines by SKU and, if they name cartons, by carton.
func packingList(fields *apierr.Fields, lines []*transferv1.Line) (bySKU, byCarton []transfer.Count) {
	for i, line := range lines {
		count := transfer.Count{SKU: fields.Master(line.GetSku(), "lines[%d].sku", i), Quantity: line.GetQuantity()}
		count = count.Labelled(fields.Label(line, "lines[%d].", i))
		if (line.GetCartonId() == "") != (lines[0].GetCartonId() == "") {
			fields.Fail(fmt.Sprintf("lines[%d].carton_id", i), "must be given on every line, or on none")
		}
		if line.GetCartonId() != "" {
			byCarton = append(byCarton, transfer.Count{Carton: transfer.CartonID(line.GetCartonId()), SKU: count.SKU, Quantity: count.Quantity, Lots: count.Lots})
		}
		fields.Currency(line.GetDeclaredValue().GetCurrency(), "lines[%d].declared_value.currency", i)
		count.Value = money.Of(line.GetDeclaredValue())
		bySKU = append(bySKU, count)
	}
	return merge(fields, "lines", bySKU), merge(fields, "lines", byCarton)
}

func items(fields *apierr.Fields, lines []*transferv1.Item) []transfer.Count {
	counts := make([]transfer.Count, len(lines))
	for i, line := range lines {
		count := transfer.Count{SKU: fields.Master(line.GetSku(), "lines[%d].sku", i), Quantity: line.GetQuantity()}
		counts[i] = count.Labelled(fields.Label(line, "lines[%d].", i))
	}
	return merge(fields, "lines", counts)
}

func totals(fields *apierr.Fields, list string, messages []*transferv1.Total) []transfer.Count {
	counts := make([]transfer.Count, len(messages))
	for i, total := range messages {
		count := transfer.Count{SKU: fields.Master(total.GetSku(), list+"[%d].sku", i), Quantity: total.GetQuantity(), Damaged: total.GetDamagedQuantity()}
		if count.Damaged > count.Quantity {
			fields.Fail(fmt.Sprintf("%s[%d].damaged_quantity", list, i), "must be part of quantity, which is all that came")
		}
		counts[i] = count.Labelled(fields.Label(total, list+"[%d].", i))
	}
	return merge(fields, list, counts)
}

// scans drops a scan that the call has twice, and joins a carton's lots, and its good and damaged units.
func scans(fields *apierr.Fields, req *transferv1.RecordScansRequest) []transfer.Count {
	type key struct {
		carton  string
		master  sku.Master
		lot     lot.ID
		damaged bool
	}
	seen := map[key]int64{}
	var counts []transfer.Count
	for i, scan := range req.GetScans() {
		label := fields.Label(scan, "scans[%d].", i)
		k := key{scan.GetCartonId(), fields.Master(scan.GetSku(), "scans[%d].sku", i), label.Lot.Folded(), scan.GetDamaged()}
		first, again := seen[k]
		switch {
		case scan.GetQuantity() == 0 && !req.GetReplace():
			fields.Fail(fmt.Sprintf("scans[%d].quantity", i), "must be at least 1")
		case again && first != scan.GetQuantity():
			fields.Fail(fmt.Sprintf("scans[%d].quantity", i), "is %d, but an earlier scan of carton %s has %d of %s", scan.GetQuantity(), k.carton, first, k.master)
		case !again:
			count := transfer.Count{Carton: transfer.CartonID(k.carton), SKU: k.master, Quantity: scan.GetQuantity()}
			if k.damaged {
				count.Damaged = count.Quantity
			}
			seen[k], counts = count.Quantity, append(counts, count.Labelled(label))
		}
	}
	return merge(fields, "scans", counts)
}

func containers(messages []*transferv1.Container) (parsed []transfer.Container) {
	for _, c := range messages {
		parsed = append(parsed, transfer.Container{Number: transfer.Compact(c.GetNumber()), Seal: strings.TrimSpace(c.GetSeal())})
	}
	return parsed
}

// These interfaces are the fields that a step's request shares with Documents.
type (
	departureDocuments interface {
		GetExportDeclaration() string
		GetBillOfLading() string
		GetMasterBillOfLading() string
		GetAirWaybill() string
		GetConsignmentNote() string
		GetTrackingNumber() string
		GetPortOfLoading() string
		GetPortOfDischarge() string
	}
	releaseDocuments interface {
		GetReleaseDocument() string
		GetDutyReceipt() string
		GetDutyExemption() string
	}
)

// noDocuments stands in for the half that a step does not have.
var noDocuments *transferv1.Documents

func documents(departure departureDocuments, release releaseDocuments) transfer.Documents {
	trim := strings.TrimSpace
	return transfer.Documents{
		ExportDeclaration: trim(departure.GetExportDeclaration()), BillOfLading: trim(departure.GetBillOfLading()),
		MasterBillOfLading: trim(departure.GetMasterBillOfLading()),
		AirWaybill:         trim(departure.GetAirWaybill()), ConsignmentNote: trim(departure.GetConsignmentNote()), TrackingNumber: trim(departure.GetTrackingNumber()),
		PortOfLoading: transfer.Compact(departure.GetPortOfLoading()), PortOfDischarge: transfer.Compact(departure.GetPortOfDischarge()),
		Release: trim(release.GetReleaseDocument()), DutyReceipt: trim(release.GetDutyReceipt()), DutyExemption: trim(release.GetDutyExemption()),
	}
}
