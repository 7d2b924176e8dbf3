package feed

import (
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/fit"
)

// Decode fills in a service's Event from the entry.
func (e Entry) Decode(event proto.Message) error {
	err := proto.Unmarshal(e.Payload, event)
	if err != nil {
		return fmt.Errorf("decode event %d: %w", e.Sequence, err)
	}
	e.stamp(event.ProtoReflect())
	return nil
}

func (e Entry) stamp(event protoreflect.Message) {
	event.Set(field(event, "sequence"), protoreflect.ValueOfInt64(e.Sequence))
	event.Set(field(event, "time"), protoreflect.ValueOfMessage(timestamppb.New(e.Time).ProtoReflect()))
}

// responseOf is a service's WatchEventsResponse, which is a choice of the fields event and heartbeat.
type responseOf[R any] interface {
	*R
	proto.Message
}

// Serve is the body of a service's WatchEvents.
func Serve[R any, M responseOf[R]](feed *Reader, after int64, stream grpc.ServerStreamingServer[R]) error {
	limit := fit.Limit(stream.Context())
	send := func(event *shared) error {
		response := M(new(R))
		bytes, err := event.response(response.ProtoReflect().Type(), limit)
		if err != nil {
			return err
		}
		response.ProtoReflect().SetUnknown(bytes) // which are sent as they are
		return stream.Send(response)
	}
	return feed.watch(stream.Context(), after, send, heartbeats[R, M](stream))
}

func heartbeats[R any, M responseOf[R]](stream grpc.ServerStreamingServer[R]) func(*commonv1.Heartbeat) error {
	return func(heartbeat *commonv1.Heartbeat) error {
		response := M(new(R))
		message := response.ProtoReflect()
		message.Set(field(message, "heartbeat"), protoreflect.ValueOfMessage(heartbeat.ProtoReflect()))
		return stream.Send(response)
	}
}

// response returns the encoded WatchEventsResponse for a client that accepts limit bytes.
func (s *shared) response(kind protoreflect.MessageType, limit int) ([]byte, error) {
	whole, abridged := &s.whole, &s.abridged
	whole.once.Do(func() { whole.bytes, whole.err = s.encodeWhole(kind.New()) })
	if len(whole.bytes) <= limit {
		return whole.bytes, whole.err
	}
	abridged.once.Do(func() { abridged.bytes, abridged.err = s.encodeAbridged(kind.New()) })
	return abridged.bytes, abridged.err
}

// encodeWhole does not decode the payload: two encoded messages in a row are one with the fields of both.
func (e Entry) encodeWhole(response protoreflect.Message) ([]byte, error) {
	eventField := field(response, "event")
	event := response.NewField(eventField).Message()
	e.stamp(event)
	stamp, err := proto.Marshal(event.Interface())
	if err != nil {
		return nil, fmt.Errorf("encode event %d: %w", e.Sequence, err)
	}
	size := len(stamp) + len(e.Payload)
	bytes := make([]byte, 0, protowire.SizeTag(eventField.Number())+protowire.SizeBytes(size))
	bytes = protowire.AppendTag(bytes, eventField.Number(), protowire.BytesType)
	bytes = protowire.AppendVarint(bytes, uint64(size))
	bytes = append(bytes, stamp...)
	return append(bytes, e.Payload...), nil
}

func (e Entry) encodeAbridged(response protoreflect.Message) ([]byte, error) {
	err := e.Decode(response.Mutable(field(response, "event")).Message().Interface())
	if err != nil {
		return nil, err
	}
	fits := fit.Abridge(response.Interface(), fit.DefaultBytes)
	if !fits {
		return nil, fmt.Errorf("event %d has %d bytes, and no list that may be left out", e.Sequence, len(e.Payload))
	}
	return proto.Marshal(response.Interface())
}

func field(message protoreflect.Message, name protoreflect.Name) protoreflect.FieldDescriptor {
	return message.Descriptor().Fields().ByName(name)
}
