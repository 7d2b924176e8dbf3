package wire

import (
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

// Settings are stored through these functions, so a field that they leave out would be lost.
func TestEveryFieldOfAConnectionIsConverted(t *testing.T) {
	platforms := new(channelsyncv1.Connection).ProtoReflect().Descriptor().Oneofs().ByName("platform").Fields()
	for i := range platforms.Len() {
		want := new(channelsyncv1.Connection)
		fill(want.ProtoReflect())
		fill(want.ProtoReflect().Mutable(platforms.Get(i)).Message())
		got := Connection(Settings(want), want.GetEtag())
		if !proto.Equal(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	}
}

// fill gives every field a value of its own.
func fill(m protoreflect.Message) {
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		switch {
		case field.IsList() && field.Message() != nil:
			fill(m.Mutable(field).List().AppendMutable().Message())
		case field.IsList():
			m.Mutable(field).List().Append(sample(field))
		case field.Message() != nil:
			fill(m.Mutable(field).Message())
		default:
			m.Set(field, sample(field))
		}
	}
}

func sample(field protoreflect.FieldDescriptor) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(true)
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(1)
	case protoreflect.Int32Kind:
		return protoreflect.ValueOfInt32(int32(field.Number()))
	case protoreflect.Int64Kind:
		return protoreflect.ValueOfInt64(int64(field.Number()))
	default:
		return protoreflect.ValueOfString(string(field.Name()))
	}
}
