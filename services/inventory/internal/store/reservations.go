package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// encoded is a reservation with its JSON columns.
type encoded struct {
	*stock.Reservation
	id                          int64
	lines, allocations, freezes []byte
	shipments                   []byte
}

func (t *transaction) queueReservations(batch *pgx.Batch, reservations []*stock.Reservation) error {
	created := make([]encoded, 0, len(t.claimedOrders))
	var updated []encoded
	for _, r := range reservations {
		e, err := encode(r, t.reservationIDs[r.OrderKey])
		if err != nil {
			return err
		}
		isNew := t.claimedOrders[r.OrderKey]
		if isNew {
			delete(t.claimedOrders, r.OrderKey)
			created = append(created, e)
		}
		// The insert leaves out what an order gets only from a later command, which may be in this batch,
		// and what few orders have.
		if !isNew || r.Frozen || r.PreOrder || len(r.EarlierLines) > 0 || len(r.Shipments) > 0 || r.FirstPin != "" {
			updated = append(updated, e)
		}
	}
	if len(t.claimedOrders) > 0 {
		postgres.Queue(batch, queries.UnclaimOrders, sqlc.UnclaimOrdersParams(ofOrders(slices.Collect(maps.Keys(t.claimedOrders)))))
	}
	if len(created) > 0 {
		// In order of id they go on the end of each index, which spares PostgreSQL the search.
		slices.SortFunc(created, func(a, b encoded) int { return cmp.Compare(a.id, b.id) })
		postgres.Queue(batch, queries.InsertReservations, insertion(created, t.book.Now))
	}
	if len(updated) > 0 {
		postgres.Queue(batch, queries.UpdateReservations, update(updated, t.book.Now))
	}
	return nil
}

func insertion(created []encoded, now time.Time) sqlc.InsertReservationsParams {
	return sqlc.InsertReservationsParams{
		IDs:              postgres.Column(created, func(r *encoded) int64 { return r.id }),
		ChannelIDs:       postgres.Column(created, func(r *encoded) string { return string(r.Channel) }),
		OrderIDs:         postgres.Column(created, func(r *encoded) string { return string(r.ID) }),
		States:           postgres.Column(created, func(r *encoded) string { return string(r.State) }),
		Lines:            postgres.Column(created, func(r *encoded) []byte { return r.lines }),
		FirstLines:       postgres.Column(created, func(r *encoded) []byte { return r.FirstLines[:] }),
		Allocations:      postgres.Column(created, func(r *encoded) []byte { return r.allocations }),
		AllocationCounts: postgres.Column(created, allocationCount),
		WarehouseSets:    postgres.Column(created, warehouseSet),
		Pins:             postgres.Column(created, func(r *encoded) string { return string(r.Pinned) }),
		SourceVersions:   postgres.Column(created, func(r *encoded) int64 { return r.SourceVersion }),
		ShipToCountries:  postgres.Column(created, func(r *encoded) string { return r.ShipToCountry }),
		OrderTimes:       postgres.Column(created, func(r *encoded) time.Time { return r.OrderTime }),
		ExpireTimes:      postgres.Column(created, func(r *encoded) time.Time { return r.ExpireTime }),
		Now:              now,
	}
}

func update(updated []encoded, now time.Time) sqlc.UpdateReservationsParams {
	return sqlc.UpdateReservationsParams{
		IDs:              postgres.Column(updated, func(r *encoded) int64 { return r.id }),
		States:           postgres.Column(updated, func(r *encoded) string { return string(r.State) }),
		Frozen:           postgres.Column(updated, func(r *encoded) bool { return r.Frozen }),
		PreOrders:        postgres.Column(updated, func(r *encoded) bool { return r.PreOrder }),
		Freezes:          postgres.Column(updated, func(r *encoded) []byte { return r.freezes }),
		Lines:            postgres.Column(updated, func(r *encoded) []byte { return r.lines }),
		Pins:             postgres.Column(updated, func(r *encoded) string { return string(r.Pinned) }),
		FirstPins:        postgres.Column(updated, func(r *encoded) string { return string(r.FirstPin) }),
		Shipments:        postgres.Column(updated, func(r *encoded) []byte { return r.shipments }),
		EarlierLines:     postgres.Column(updated, earlierLines),
		Allocations:      postgres.Column(updated, func(r *encoded) []byte { return r.allocations }),
		AllocationCounts: postgres.Column(updated, allocationCount),
		WarehouseSets:    postgres.Column(updated, warehouseSet),
		SourceVersions:   postgres.Column(updated, func(r *encoded) int64 { return r.SourceVersion }),
		ExpireTimes:      postgres.Column(updated, func(r *encoded) time.Time { return r.ExpireTime }),
		Now:              now,
	}
}

func encode(r *stock.Reservation, id int64) (encoded, error) {
	lines, linesErr := jsonArray(r.Lines)
	allocations, allocationsErr := jsonArray(r.Allocations)
	freezes, freezesErr := jsonArrayOrNull(r.Freezes)
	shipments, shipmentsErr := jsonArrayOrNull(r.Shipments)
	e := encoded{Reservation: r, id: id, lines: lines, allocations: allocations, freezes: freezes, shipments: shipments}
	return e, errors.Join(linesErr, allocationsErr, freezesErr, shipmentsErr)
}

// jsonArray writes no items as [], which SQL can take apart, and not as null.
func jsonArray[T any](items []T) ([]byte, error) {
	if len(items) == 0 {
		return []byte("[]"), nil
	}
	return json.Marshal(items)
}

func jsonArrayOrNull[T any](items []T) ([]byte, error) {
	if len(items) == 0 {
		return nil, nil
	}
	return json.Marshal(items)
}

func earlierLines(r *encoded) (joined []byte) {
	for _, fingerprint := range r.EarlierLines {
		joined = append(joined, fingerprint[:]...)
	}
	return joined
}

func allocationCount(r *encoded) int32 { return int32(len(r.Allocations)) }

// warehouseSet is a digest of the warehouses that an order has a part in. It is stored, and must
// agree with the SQL function warehouses_with_part.
func warehouseSet(r *encoded) int64 {
	warehouses := make([]stock.WarehouseID, 0, 4)
	for _, a := range r.Allocations {
		if a.HasUnits() && !slices.Contains(warehouses, a.Warehouse) {
			warehouses = append(warehouses, a.Warehouse)
		}
	}
	slices.Sort(warehouses)
	return digest(warehouses...)
}

// digest is a number that stands for some ids in an index.
func digest[ID ~string](ids ...ID) int64 {
	text := make([]byte, 0, 128)
	for i, id := range ids {
		if i > 0 {
			text = append(text, '\t') // which no id has
		}
		text = append(text, id...)
	}
	sum := sha256.Sum256(text)
	return int64(binary.BigEndian.Uint64(sum[:]))
}
