package feed

import (
	"bytes"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// Part is the share of a feed that concerns some ids, such as a warehouse's.
type Part[E proto.Message] struct {
	IDs []string
	// Trim takes out of an event what is not theirs, and reports whether it concerns them at all.
	// It is asked only about events that have one of the ids in them.
	Trim func(event E, ids []string) bool
}

// ServePart is Serve for a part of the feed. Its heartbeats take the cursor past what was left out.
func ServePart[E proto.Message, R any, M responseOf[R]](feed *Reader, after int64, part Part[E], stream grpc.ServerStreamingServer[R]) error {
	send := func(entry Entry) error {
		mentioned := slices.ContainsFunc(part.IDs, func(id string) bool { return bytes.Contains(entry.Payload, []byte(id)) })
		if !mentioned { // which spares decoding it
			return nil
		}
		response := M(new(R))
		message := response.ProtoReflect()
		event := message.Mutable(field(message, "event")).Message().Interface().(E)
		err := entry.Decode(event)
		if err != nil {
			return err
		}
		concerned := part.Trim(event, part.IDs)
		if !concerned {
			return nil
		}
		return stream.Send(response)
	}
	return feed.Watch(stream.Context(), after, send, heartbeats[R, M](stream))
}
