// Package fit keeps messages to a size that their reader accepts.
package fit

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// DefaultBytes is the largest message that a gRPC client accepts unless it is told otherwise.
	DefaultBytes = 4 << 20
	// MaxBytes is the most that a client can ask for.
	MaxBytes = 64 << 20
	// Header is the gRPC metadata key under which a client says that it accepts more.
	Header = "tallyport-max-response-bytes"

	// marker is the field in which a message names the lists that were left out of it.
	marker protoreflect.Name = "omitted_fields"
	// shortErrorBytes is what is kept of the message of an error in a batch's results.
	shortErrorBytes = 120
)

// Limit returns the largest message that the caller accepts.
func Limit(ctx context.Context) int {
	stated, _ := strconv.Atoi(cmp.Or(metadata.ValueFromIncomingContext(ctx, Header)...)) // nonsense counts as nothing
	return min(max(stated, DefaultBytes), MaxBytes)
}

// Abridge empties the largest lists in a message until it fits, and reports whether it does. It
// touches only lists inside a message that has omitted_fields, and names them there: a list is
// whole or absent, and never looks complete when it is not. Errors in a batch lose the end of their text.
func Abridge(message proto.Message, limit int) bool {
	excess := proto.Size(message) - limit
	cuts := findCuts(message.ProtoReflect(), nil, "")
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Compare(b.saves, a.saves) })
	for _, c := range cuts {
		if excess <= 0 || c.saves <= 0 {
			break
		}
		c.apply()
		excess -= c.saves
	}
	return proto.Size(message) <= limit
}

// cut is a way to make a message smaller by at least so many bytes.
type cut struct {
	saves int
	apply func()
}

// findCuts looks through a message, which lies at path inside owner, the nearest that has a marker.
func findCuts(message, owner protoreflect.Message, path string) (cuts []cut) {
	if failure, ok := message.Interface().(*statuspb.Status); ok {
		short := Text(failure.GetMessage(), shortErrorBytes)
		return []cut{{saves: len(failure.GetMessage()) - len(short), apply: func() { failure.Message = short }}}
	}
	fields := message.Descriptor().Fields()
	if fields.ByName(marker) != nil {
		owner, path = message, ""
	}
	for i := range fields.Len() {
		field := fields.Get(i)
		name := path + string(field.Name())
		switch {
		case !message.Has(field), field.IsMap(), field.Name() == marker:
		case field.IsList() && owner != nil:
			cuts = append(cuts, omission(message, field, owner, name))
		case field.Message() == nil:
		case field.IsList():
			items := message.Get(field).List()
			for j := range items.Len() {
				cuts = append(cuts, findCuts(items.Get(j).Message(), nil, "")...)
			}
		default:
			cuts = append(cuts, findCuts(message.Get(field).Message(), owner, name+".")...)
		}
	}
	return cuts
}

func omission(message protoreflect.Message, list protoreflect.FieldDescriptor, owner protoreflect.Message, name string) cut {
	alone := message.New()
	alone.Set(list, message.Get(list))
	const markerOverhead = 4
	return cut{
		saves: proto.Size(alone.Interface()) - len(name) - markerOverhead,
		apply: func() {
			message.Clear(list)
			names := owner.Mutable(owner.Descriptor().Fields().ByName(marker)).List()
			names.Append(protoreflect.ValueOfString(name))
		},
	}
}

// Text cuts text to a number of bytes, between characters, and ends it with … if it was longer.
func Text(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
