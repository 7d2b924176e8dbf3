package feed

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/tallyport/tallyport/pkg/feed/internal/sqlc"
)

func TestPackedEventsComeBackFromAnyCursor(t *testing.T) {
	// Event 1 has a row of its own. Of the packed ones, the first is empty and one fills a pack.
	texts := []string{"alone", ""}
	for i := range 2*packEvents + 5 {
		texts = append(texts, strings.Repeat("x", i%7))
	}
	texts[20] = strings.Repeat("x", packBytes)
	alone, _ := proto.Marshal(wrapperspb.String(texts[0]))
	rows := []sqlc.Event{{Sequence: 1, Payload: alone}}
	var packs Packs
	for _, text := range texts[1:] {
		if err := packs.Add(wrapperspb.String(text)); err != nil {
			t.Fatal(err)
		}
	}
	for i, payload := range packs.rows.Payloads {
		rows = append(rows, sqlc.Event{Sequence: 1 + packs.rows.Positions[i], Payload: payload})
	}
	if len(rows) != 4 || packEvents > chunkEvents {
		t.Fatalf("%d rows, of which a chunk may not reach the first", len(rows))
	}

	for cursor := range texts {
		entries, err := entriesAfter(int64(cursor), rows)
		if err != nil || len(entries) != len(texts)-cursor {
			t.Fatalf("after %d: %d events, %v", cursor, len(entries), err)
		}
		for i, entry := range entries {
			var got wrapperspb.StringValue
			err := proto.Unmarshal(entry.Payload, &got)
			if err != nil || entry.Sequence != int64(cursor+i+1) || got.GetValue() != texts[cursor+i] {
				t.Fatalf("after %d, event %d is %.20q, %v", cursor, entry.Sequence, got.GetValue(), err)
			}
		}
	}
}
