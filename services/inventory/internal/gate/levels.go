package gate

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Refresh stores figures that were current at asOf, unless Redis has newer ones. A failure needs
// no handling: the old figures expire.
func (g *Gate) Refresh(ctx context.Context, levels stock.Levels, asOf time.Time) {
	_ = g.write(ctx, levels, asOf, false)
}

// Overwrite stores figures that were current at asOf, whatever version Redis has.
func (g *Gate) Overwrite(ctx context.Context, levels stock.Levels, asOf time.Time) error {
	return g.write(ctx, levels, asOf, true)
}

func (g *Gate) write(ctx context.Context, levels stock.Levels, asOf time.Time, force bool) error {
	for _, rows := range byWarehouse(slices.Collect(maps.Keys(levels))) {
		// With no life left the script deletes the keys, which is right too.
		args := append(make([]any, 0, 2+4*len(rows)), (Lifetime - time.Since(asOf)).Milliseconds(), force)
		for _, row := range rows {
			level := levels[row]
			args = append(args, level.Version, level.Physical, level.Reserved, len(level.Allotted))
			for _, a := range level.Allotted {
				args = append(args, string(a.Channel), a.Quantity)
			}
		}
		if _, err := g.run(ctx, refreshScript, rows, args); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the levels that Redis has of some rows.
func (g *Gate) Read(ctx context.Context, keys []stock.RowKey) stock.Levels {
	levels := stock.Levels{}
	for _, rows := range byWarehouse(keys) {
		reply, err := g.run(ctx, readScript, rows, nil)
		if err != nil {
			break
		}
		hashes, _ := reply.Val().([]any)
		for i, hash := range hashes {
			if level, ok := parseLevel(hash); ok {
				levels[rows[i]] = level
			}
		}
	}
	return levels
}

func parseLevel(hash any) (level stock.Level, ok bool) {
	fields, _ := hash.([]any)
	for pair := range slices.Chunk(fields, 2) {
		name, _ := pair[0].(string)
		text, _ := pair[1].(string)
		value, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return level, false
		}
		switch channel, allotted := strings.CutPrefix(name, "allotted:"); {
		case allotted:
			level.Allotted = append(level.Allotted, stock.Allotted{Channel: stock.ChannelID(channel), Quantity: value})
		case name == "physical":
			level.Physical = value
		case name == "reserved":
			level.Reserved = value
		case name == "version":
			level.Version = value
		}
	}
	return level, len(fields) > 0
}
