package blackbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/access"
)

// This says whose each stored row is. It is written apart from the services' own checks.

// tableRow is a row as JSON, by column. It is nil before an insert and after a delete.
type tableRow map[string]json.RawMessage

func (r tableRow) text(column string) (text string) {
	_ = json.Unmarshal(r[column], &text) // a column that is missing or null reads as empty
	return text
}

func (r tableRow) inner(column string) (inner tableRow) {
	_ = json.Unmarshal(r[column], &inner)
	return inner
}

func (r tableRow) list(column string) (rows []tableRow) {
	_ = json.Unmarshal(r[column], &rows)
	return rows
}

// decisions counts what people have done to a ticket.
func (r tableRow) decisions() int {
	return len(slices.DeleteFunc(r.inner("ticket").list("history"), func(entry tableRow) bool { return entry.text("person") == "" }))
}

type rowChange struct {
	Table         string
	Before, After tableRow
}

func (c rowChange) text(column string) string {
	return cmp.Or(c.Before.text(column), c.After.text(column))
}

func (c rowChange) differs(columns ...string) bool {
	return slices.ContainsFunc(columns, func(column string) bool { return string(c.Before[column]) != string(c.After[column]) })
}

func (c rowChange) within(column string) rowChange {
	return rowChange{Before: c.Before.inner(column), After: c.After.inner(column)}
}

// changes takes what has been recorded since it was last called.
func (x *trial) changes() []rowChange {
	rows := must(x.db.conn.Query(x.t.Context(), "DELETE FROM changes RETURNING name, before, after"))(x.t)
	return slices.DeleteFunc(must(pgx.CollectRows(rows, pgx.RowToStructByPos[rowChange]))(x.t), rowChange.incidental)
}

// incidental reports whether a change is background work, or only keeps count of another.
func (c rowChange) incidental() bool {
	if strings.HasPrefix(cmp.Or(c.text("sku"), c.text("order_id")), ownTicketed) {
		return true
	}
	switch c.Table {
	case "inventory.stock":
		return !c.differs("physical", "reserved", "damaged", "frozen", "counted_at") || c.Before == nil || c.After == nil // rows come and go to be locked
	case "inventory.lots": // whoever first has a lot names and dates it
		return !c.differs("block") && c.Before.text("expiry_date") == "" || c.Before == nil
	case "transfer.cost_records": // any other repeats a row of another table
		return string(c.After["is_closing"]) == "false"
	case "dispatch.riders":
		return !c.differs("name", "on_shift", "capacity")
	case "reconciliation.orders":
		return !c.within("joined").differs("events")
	case "reconciliation.tickets":
		return c.Before.decisions() == c.After.decisions()
	case "reconciliation.findings":
		return c.Before == nil || !c.differs("dismissal")
	case "channel_sync.connections":
		return !c.differs("settings", "credentials", "poll_asked_time", "sweep_asked_time")
	default:
		return fmt.Sprint(c.Before) == fmt.Sprint(c.After)
	}
}

// owners returns whose the changed thing is. It is empty for what belongs to everyone.
func (c rowChange) owners() access.Scope {
	const channel, warehouse, site, rider = access.ByChannel, access.ByWarehouse, access.BySite, access.ByRider
	switch c.Table {
	case "inventory.stock", "inventory.lot_stock", "inventory.waits", "transfer.opening_costs", "transfer.lead_times":
		return access.Scope{warehouse: {c.text("warehouse_id")}}
	case "inventory.allotments":
		return access.Scope{warehouse: {c.text("warehouse_id")}, channel: {c.text("channel_id")}}
	case "inventory.ledger_rows":
		return access.Scope{warehouse: c.shelves()}
	case "inventory.reservations":
		return access.Scope{channel: {c.text("channel_id")}, warehouse: c.parts()}
	case "transfer.purchase_orders", "transfer.purchase_timeline":
		destination, _, _ := strings.Cut(cmp.Or(c.text("purchase_order_id"), c.text("id")), ".")
		return access.Scope{warehouse: {destination}}
	case "transfer.charges":
		destination, _, _ := strings.Cut(c.within("body").within("document").text("purchase_order"), ".")
		return access.Scope{warehouse: {destination}}
	case "dispatch.sites":
		return access.Scope{site: {c.text("id")}}
	case "dispatch.riders":
		return access.Scope{site: {c.text("site_id")}, rider: {c.text("id")}}
	case "dispatch.receipts":
		return access.Scope{site: {c.text("site_id")}, rider: {c.text("rider_id")}}
	case "dispatch.tasks":
		if strings.HasPrefix(c.text("id"), "transfer/") { // a truck carries no channel's order
			return access.Scope{site: {c.text("site_id")}}
		}
		return access.Scope{site: {c.text("site_id")}, rider: {c.text("rider_id")}, channel: {c.text("reservation_channel_id")}}
	case "sku_mapping.uses":
		return access.Scope{channel: {c.text("user_channel_id"), cmp.Or(c.text("part_channel_id"), c.text("user_channel_id"))}}
	case "reconciliation.tickets":
		return access.Scope{channel: {c.within("ticket").text("channel")}}
	case "reconciliation.sources":
		return access.Scope{channel: {c.text("id")}}
	case "reconciliation.partitions", "reconciliation.dead_letters":
		return access.Scope{channel: {c.text("source_id")}}
	}
	if id := c.text("channel_id"); id != "" {
		return access.Scope{channel: {id}}
	}
	return nil
}

// shelves are the warehouses of a ledger entry, but for those that only book goods on their way.
func (c rowChange) shelves() (warehouses []string) {
	for _, side := range []string{"from", "to"} {
		if !slices.Contains([]string{"export", "in_transit", "port", "lost"}, c.text(side+"_bucket")) {
			warehouses = append(warehouses, c.text(side+"_warehouse_id"))
		}
	}
	return warehouses
}

// parts are the warehouses whose part of an order changed, or whose hold a change to all of it affects.
func (c rowChange) parts() (warehouses []string) {
	before := c.Before.list("allocations")
	for i, after := range c.After.list("allocations") {
		affected := after["reserved"] != nil && c.differs("state", "frozen", "lines")
		if affected || i >= len(before) || fmt.Sprint(before[i]) != fmt.Sprint(after) {
			warehouses = append(warehouses, after.text("warehouse"))
		}
	}
	return warehouses
}

// transferEnds returns the origin and destination of the transfer that a row belongs to, if any.
// A truck is its transfer's once it has been ordered.
func (c rowChange) transferEnds() []string {
	var id string
	switch {
	case c.Table == "transfer.transfers":
		id = c.text("id")
	case c.Table == "transfer.charges":
		id = c.within("body").within("document").text("transfer")
	case strings.HasPrefix(c.Table, "transfer."):
		id = c.text("transfer_id")
	case c.Table == "dispatch.tasks" && strings.HasPrefix(c.Before.text("id"), "transfer/"):
		id = c.text("order_id")
	}
	if id == "" {
		return nil
	}
	return strings.Split(id, ".")[:2]
}

// beyond says why a change is outside a bearer's scope, if it is.
func (c rowChange) beyond(b bearer) string {
	ownWarehouses := b.scope[access.ByWarehouse]
	if ends := c.transferEnds(); ends != nil {
		if slices.Contains(ownWarehouses, ends[0]) || slices.Contains(ownWarehouses, ends[1]) {
			return ""
		}
		return "it is another's transfer"
	}
	switch {
	case c.Table == "dispatch.sites" && c.differs("warehouse_ids") && string(c.After["warehouse_ids"]) != "[]":
		return "it widens a site's reach"
	case ownWarehouses != nil:
	case c.Table == "inventory.ledger_rows" && c.text("channel_id") == "" && c.text("allotment_id") == "":
		return "it moves stock for no order"
	case c.Table == "inventory.ledger_rows" && c.text("sku") == neverOrdered:
		return "no order has that SKU"
	case c.Table == "inventory.reservations" && string(c.Before["frozen"]) == "true" && !b.scope.Limits(access.ByChannel):
		return "the order is frozen"
	}
	owned := false
	for by, owners := range c.owners() {
		allowed, limited := b.scope[by]
		anywhere := by == access.BySite && c.text("reservation_channel_id") != "" // a channel's tasks may be at any site
		if !limited && !anywhere {
			allowed, limited = b.through[by]
		}
		owned = owned || limited
		if limited && slices.ContainsFunc(owners, func(id string) bool { return !slices.Contains(allowed, id) }) {
			return fmt.Sprintf("it is of %s %v", by, owners)
		}
	}
	if !owned {
		return "nothing makes it this token's"
	}
	return ""
}
