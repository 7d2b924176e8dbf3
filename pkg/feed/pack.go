package feed

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/feed/internal/sqlc"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// A row of the events table holds one event, or a pack: packMark, and then events that each follow
// their length. A pack has the sequence of its last event.
const (
	// packMark is a byte that no protobuf message starts with.
	packMark = 0
	// A pack takes no more events once it has either of these.
	packEvents = 100
	packBytes  = 12 << 10
)

// Packs are events that share rows, for a writer that appends so many that a row for each would be
// much of its work.
type Packs struct {
	rows sqlc.AppendEventsParams
	// inLast is how many events the last pack has.
	inLast int
}

// Add encodes an event, which has no sequence or time yet.
func (p *Packs) Add(event proto.Message) (err error) {
	last := len(p.rows.Payloads) - 1
	if last < 0 || p.inLast == packEvents || len(p.rows.Payloads[last]) >= packBytes {
		p.rows.Payloads = append(p.rows.Payloads, []byte{packMark})
		p.rows.Positions = append(p.rows.Positions, 0)
		p.inLast = 0
		last++
	}
	pack := protowire.AppendVarint(p.rows.Payloads[last], uint64(proto.Size(event)))
	p.rows.Payloads[last], err = proto.MarshalOptions{UseCachedSize: true}.MarshalAppend(pack, event)
	if err != nil {
		return fmt.Errorf("encode event: %w", err)
	}
	p.inLast++
	p.rows.Events++
	p.rows.Positions[last] = p.rows.Events
	return nil
}

// Queue is QueueAppend for the packs.
func (p *Packs) Queue(batch *pgx.Batch) {
	if p.rows.Events > 0 {
		postgres.Queue(batch, queries.AppendEvents, p.rows)
	}
}

// entriesAfter returns the events of some rows that follow a cursor.
func entriesAfter(cursor int64, rows []sqlc.Event) (entries []Entry, err error) {
	for _, row := range rows {
		payloads, err := unpack(row.Payload)
		if err != nil {
			return nil, fmt.Errorf("read event %d: %w", row.Sequence, err)
		}
		first := row.Sequence - int64(len(payloads)) + 1
		for i, payload := range payloads {
			if sequence := first + int64(i); sequence > cursor {
				entries = append(entries, Entry{Sequence: sequence, Time: row.Time, Payload: payload})
			}
		}
	}
	return entries, nil
}

func unpack(row []byte) (payloads [][]byte, err error) {
	if len(row) == 0 || row[0] != packMark {
		return [][]byte{row}, nil
	}
	for rest := row[1:]; len(rest) > 0; {
		payload, used := protowire.ConsumeBytes(rest)
		if used < 0 {
			return nil, errors.New("its pack is cut short")
		}
		payloads = append(payloads, payload[:len(payload):len(payload)])
		rest = rest[used:]
	}
	return payloads, nil
}
