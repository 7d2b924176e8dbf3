package feed

import (
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

// Decode fills in a service's Event from the entry.
func (e Entry) Decode(event proto.Message) error {
	if err := proto.Unmarshal(e.Payload, event); err != nil {
		return fmt.Errorf("decode event %d: %w", e.Sequence, err)
	}
	message := event.ProtoReflect()
	message.Set(field(message, "sequence"), protoreflect.ValueOfInt64(e.Sequence))
	message.Set(field(message, "time"), protoreflect.ValueOfMessage(timestamppb.New(e.Time).ProtoReflect()))
	return nil
}

// Serve is the body of a service's WatchEvents. Every service's response is a choice of the
// fields event and heartbeat.
func Serve[R any, M interface {
	*R
	proto.Message
}](feed Reader, after int64, stream grpc.ServerStreamingServer[R]) error {
	send := func(entry Entry) error {
		response := M(new(R))
		message := response.ProtoReflect()
		if err := entry.Decode(message.Mutable(field(message, "event")).Message().Interface()); err != nil {
			return err
		}
		return stream.Send(response)
	}
	beat := func(heartbeat *commonv1.Heartbeat) error {
		response := M(new(R))
		message := response.ProtoReflect()
		message.Set(field(message, "heartbeat"), protoreflect.ValueOfMessage(heartbeat.ProtoReflect()))
		return stream.Send(response)
	}
	return feed.Watch(stream.Context(), after, send, beat)
}

func field(message protoreflect.Message, name protoreflect.Name) protoreflect.FieldDescriptor {
	return message.Descriptor().Fields().ByName(name)
}
