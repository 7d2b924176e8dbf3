package imports

import (
	"errors"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// readGoods gives a request the lines of a packing list, or the lines and the route of a replenishment report.
func (t *Transfer) readGoods(request *transferv1.CreateTransferRequest, r *report) error {
	list := &packingList{Packing: t.Packing, report: r}
	advice := &adviceFile[packingList]{adviceKind: sending, asked: route{t.From, t.To}}
	err := t.eachRow(t.File, slices.Concat([]table.Layout{sendAdviceLayout}, packingLayouts), r, func(row *table.Row) error {
		if !isAdvice(row) {
			return list.add(row)
		}
		own := advice.place(row, r)
		if own == nil {
			return nil
		}
		own.report = r
		return own.add(row)
	})
	if err != nil {
		return err
	}
	chosen := advice.asked
	if advice.isRead && r.badRows == 0 {
		chosen, list, err = advice.chosen(t.File)
		if err != nil {
			return err
		}
	}
	request.Lines, err = list.finish(t.File)
	if err != nil {
		return err
	}
	if chosen.source == "" || chosen.warehouse == "" {
		return errors.New("a packing list does not say where it goes: pass --from and --to")
	}
	request.OriginWarehouseId, request.DestinationWarehouseId = chosen.source, chosen.warehouse
	return nil
}
