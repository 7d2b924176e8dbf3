package mask

import (
	"slices"

	"google.golang.org/protobuf/proto"
)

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
