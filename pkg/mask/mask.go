// Package mask applies the update_mask of Set calls.
package mask

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Partial reports whether m limits an update to some fields.
func Partial(m *fieldmaskpb.FieldMask) bool {
	paths := m.GetPaths()
	return len(paths) > 1 || (len(paths) == 1 && paths[0] != "*")
}

// Apply returns current with the top-level fields that m names taken from update.
func Apply[M proto.Message](current, update M, m *fieldmaskpb.FieldMask) (M, error) {
	result := proto.CloneOf(current)
	to, from := result.ProtoReflect(), update.ProtoReflect()
	for _, path := range m.GetPaths() {
		field := to.Descriptor().Fields().ByName(protoreflect.Name(path))
		switch {
		case field == nil:
			return result, apierr.Invalid("update_mask", "%q is not a field of %s", path, to.Descriptor().Name())
		case from.Has(field):
			to.Set(field, from.Get(field))
		default:
			to.Clear(field)
		}
	}
	return result, nil
}
