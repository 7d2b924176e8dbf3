// Package mask applies the update_mask of Set calls, and tells which fields an edit changed.
package mask

import (
	"slices"
	"strings"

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

// Apply returns current with the fields that m names taken from update.
func Apply[M proto.Message](current, update M, m *fieldmaskpb.FieldMask) (M, error) {
	result := proto.CloneOf(current)
	for _, path := range m.GetPaths() {
		if !take(result.ProtoReflect(), update.ProtoReflect(), path) {
			return result, apierr.Invalid("update_mask", "%q is not a field of %s", path, result.ProtoReflect().Descriptor().Name())
		}
	}
	return result, nil
}

func take(to, from protoreflect.Message, path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	switch field := to.Descriptor().Fields().ByName(protoreflect.Name(name)); {
	case field == nil:
		return false
	case nested:
		return field.Message() != nil && field.Cardinality() != protoreflect.Repeated && take(to.Mutable(field).Message(), from.Get(field).Message(), rest)
	case from.Has(field):
		to.Set(field, from.Get(field))
	default:
		to.Clear(field)
	}
	return true
}

// Changed names the top-level fields in which two messages differ, but for those to ignore.
func Changed[M proto.Message](before, after M, ignore ...string) []string {
	var changed []string
	a, b := before.ProtoReflect(), after.ProtoReflect()
	fields := b.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if name := string(field.Name()); !slices.Contains(ignore, name) && (a.Has(field) != b.Has(field) || !a.Get(field).Equal(b.Get(field))) {
			changed = append(changed, name)
		}
	}
	return changed
}
