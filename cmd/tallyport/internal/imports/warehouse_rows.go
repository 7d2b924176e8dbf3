package imports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// FromWarehouse are the flags of a file in which a warehouse reports on orders.
type FromWarehouse struct {
	Warehouse string            `placeholder:"ID" help:"The warehouse of a file that is all about one. Otherwise it is the one that each order has."`
	Locations map[string]string `mapsep:"," placeholder:"NAME=ID,..." help:"The warehouses that the file's own locations stand for."`
	Channel   string            `placeholder:"ID" help:"The channel of rows that name none. It is needed only where two channels have the same order id."`
	Times     `embed:""`
	Options   `embed:""`
}

// localZone stands in for a warehouse's own, until it is known which warehouse a row is about.
var localZone = time.FixedZone("local", 0)

// goods is what a row says of some units of an order.
type goods struct {
	place table.Place
	// channel and warehouse may be empty until the order has been found.
	channel, order, warehouse string
	// kind is the field that code came from. It is empty for a row about the whole order.
	kind table.Field
	code string
	// quantity is 0 for all that the order has.
	quantity int64
	label    lot.Label
	when     writtenMoment
	// bad marks a row whose fault has been reported. Its order's other rows would pass for the whole.
	bad bool
}

// writtenMoment is a row's time, which is zero if it has none.
type writtenMoment struct {
	at time.Time
	// wholeDay means that at is the start of a day, of which no time is known.
	wholeDay bool
}

// String reads on after what happened.
func (m writtenMoment) String() string {
	switch {
	case m.at.IsZero():
		return ""
	case m.wholeDay:
		return " on " + m.at.Format(time.DateOnly)
	default:
		return " at " + m.at.Format(time.RFC3339)
	}
}

// in gives a time that named no zone its warehouse's.
func (m writtenMoment) in(zone *time.Location) writtenMoment {
	if m.at.Location() == localZone {
		m.at = time.Date(m.at.Year(), m.at.Month(), m.at.Day(), m.at.Hour(), m.at.Minute(), m.at.Second(), m.at.Nanosecond(), zone)
	}
	return m
}

// span says when it happened, which was not before since.
func (m writtenMoment) span(since time.Time) span {
	end := m.at.AddDate(0, 0, 1).Add(-time.Second)
	switch {
	case m.at.IsZero():
		return span{after: since}
	case !m.wholeDay:
		return span{by: m.at}
	case end.After(time.Now()):
		return span{after: stamp.Latest(m.at, since)}
	case end.After(since):
		return span{after: stamp.Latest(m.at, since), by: end}
	default: // the order came onto the books later
		return span{after: m.at, by: end}
	}
}

func (m writtenMoment) includes(t time.Time) bool {
	if m.wholeDay {
		return !t.Before(m.at) && t.Before(m.at.AddDate(0, 0, 1))
	}
	return t.Sub(m.at).Abs() < time.Second
}

// warehouseFile reads the cells that shipments and returns have in common.
type warehouseFile struct {
	FromWarehouse
	*report
	network
	clock     table.Clock
	locations locations
}

func (f FromWarehouse) newFile(r *report, n network) (*warehouseFile, error) {
	clock, err := f.clock()
	if err != nil {
		return nil, err
	}
	clock.Zone = cmp.Or(clock.Zone, localZone)
	if f.Warehouse != "" && n.zones[f.Warehouse] == nil {
		return nil, fmt.Errorf("--warehouse %q does not exist", f.Warehouse)
	}
	if f.Channel != "" && !slices.Contains(n.channels, f.Channel) {
		return nil, fmt.Errorf("--channel %q does not exist", f.Channel)
	}
	return &warehouseFile{FromWarehouse: f, report: r, network: n, clock: clock, locations: locations{warehouse: f.Warehouse, renamed: f.Locations}}, nil
}

func (f FromWarehouse) open(ctx context.Context, c *client.Client) (*warehouseFile, error) {
	n, err := readNetwork(ctx, c)
	if err != nil {
		return nil, err
	}
	return f.newFile(newReport(), n)
}

// parsePast reads a flag's time, which is not about one warehouse and so needs a zone.
func (f FromWarehouse) parsePast(flag, text string) (time.Time, error) {
	clock, err := f.clock()
	if err != nil {
		return time.Time{}, err
	}
	return parsePast(flag, text, clock)
}

// readGoods reads all but the quantity. It stops the import at a date that could be two, so that its flag is asked for once.
func (f *warehouseFile) readGoods(row *table.Row, timeField table.Field) (goods, error) {
	refusePlaceholder(row, fieldOrder, "an order's id")
	refuseBulk(row)
	g := goods{place: row.Place(), order: row.OrderID(fieldOrder), channel: f.channelOf(row), warehouse: f.warehouseOf(row), label: labelOf(row, f.clock)}
	g.kind, g.code = codeOf(row)
	err := apierr.Validate(&inventoryv1.GetReservationRequest{ChannelId: "any", OrderId: g.order})
	if err != nil {
		row.Fail("%v", err)
		g.order = ""
	}
	if !hasValue(row, timeField) {
		return g, nil
	}
	at, unclear := row.Time(timeField, f.clock)
	if unclear != nil {
		return g, fmt.Errorf("on line %d, %s, which %w; nothing was imported", row.Line, row.Describe(timeField), unclear)
	}
	g.when = writtenMoment{at: at, wholeDay: row.DateOnly(timeField)}
	return g, nil
}

// codeOf returns the cell that says most clearly what the row's goods are. A listing comes last, since
// beside a master SKU an ERP repeats it for each part of a kit.
func codeOf(row *table.Row) (kind table.Field, code string) {
	kinds := fields{fieldMaster, fieldSKU, fieldItemCode, fieldListing}
	i := slices.IndexFunc(kinds, row.Filled)
	if i < 0 {
		i = slices.IndexFunc(kinds, row.Has)
	}
	if i < 0 {
		return "", ""
	}
	if kinds[i] == fieldListing {
		return fieldListing, string(row.Listing(fieldListing))
	}
	masterOf(row, kinds[i])
	return kinds[i], row.Code(kinds[i])
}

// master is the row's code as a master SKU or an item code is spelled.
func (g *goods) master() sku.Master {
	master, _ := sku.ParseMaster(g.code) // a listing that cannot be one matches none
	return master
}

func (f *warehouseFile) channelOf(row *table.Row) string {
	if !hasValue(row, fieldChannel) {
		return f.Channel
	}
	channel := row.ID(fieldChannel)
	switch {
	case !slices.Contains(f.channels, channel):
		row.Fail("channel %q does not exist: if that column means something else, pass --columns channel=", channel)
		return ""
	case f.Channel != "" && channel != f.Channel:
		row.Fail("is for the channel %q, not %q", channel, f.Channel)
	}
	return channel
}

func (f *warehouseFile) warehouseOf(row *table.Row) string {
	if !hasValue(row, fieldWarehouse) {
		return f.Warehouse
	}
	location := row.ID(fieldWarehouse)
	warehouse := f.locations.standsFor(row, location, f.zones[location] != nil)
	if f.zones[warehouse] == nil {
		row.Fail("warehouse %q does not exist: say which one it stands for with --warehouse or --locations", warehouse)
		return ""
	}
	return warehouse
}

// optionalCode reads a code that may be missing, as one line.
func optionalCode(row *table.Row, field table.Field) string {
	if !hasValue(row, field) {
		return ""
	}
	return strings.Join(strings.Fields(row.Code(field)), " ")
}
