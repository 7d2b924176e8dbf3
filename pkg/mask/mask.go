// Package mask gives every Set call the same meaning, that of AIP-134: with no update_mask it sets
// the fields that are populated, with one exactly its paths, and with "*" all of them.
package mask

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Everything is the path that replaces a whole resource.
const Everything = "*"

// Edit is what a Set call asks of one resource.
type Edit[M proto.Message] struct {
	field      string
	update     M
	keys       []protoreflect.Name
	paths      []path
	everything bool
}

// Read checks what can be checked before the resource is loaded: the mask, the etag, and the keys,
// which are the fields that say which resource is meant. Errors name fields from field down.
func Read[M proto.Message](field string, update M, m *fieldmaskpb.FieldMask, keys ...protoreflect.Name) (Edit[M], error) {
	edit := Edit[M]{field: field, update: update, keys: keys}
	if !update.ProtoReflect().IsValid() {
		return edit, apierr.Invalid(field, "value is required")
	}
	for _, text := range m.GetPaths() {
		if text == Everything {
			edit.everything = true
			continue
		}
		parsed, err := parsePath(update.ProtoReflect().Descriptor(), text)
		if err != nil {
			return edit, err
		}
		edit.paths = append(edit.paths, parsed)
	}
	if edit.everything && edit.Partial() {
		return edit, apierr.Invalid("update_mask", "%q replaces every field, so it must be the only path", Everything)
	}
	return edit, apierr.Within(field, apierr.ValidateFields(update, append(slices.Clip(keys), "etag")...))
}

// Partial reports whether the mask names fields.
func (e Edit[M]) Partial() bool { return len(e.paths) > 0 }

// Apply returns what the edit makes of current, which is nil for a new resource, if that is valid.
// The caller holds the resource's lock, and reads no output-only field of the result.
func (e Edit[M]) Apply(current M) (M, error) {
	merged := e.Merge(current)
	return merged, apierr.Within(e.field, apierr.Validate(merged))
}

// Merge is Apply without validation. The result shares nothing with current or the request.
func (e Edit[M]) Merge(current M) M {
	update := proto.CloneOf(e.update)
	if e.everything {
		return update
	}
	from := update.ProtoReflect()
	to := from.New()
	proto.Merge(to.Interface(), current)
	if !e.Partial() {
		takePopulated(to, from)
	}
	for _, p := range e.paths {
		p.take(to, from)
	}
	for _, key := range e.keys {
		takeField(to, from, from.Descriptor().Fields().ByName(key))
	}
	return to.Interface().(M)
}

// takePopulated goes down to the leaves. A list is one value, and so are a time, a duration and
// each entry of a map. Setting a member of a oneof drops the others.
func takePopulated(to, from protoreflect.Message) {
	for field, value := range from.Range {
		switch {
		case field.IsMap():
			for key, entry := range value.Map().Range {
				to.Mutable(field).Map().Set(key, entry)
			}
		case hasFields(field):
			takePopulated(to.Mutable(field).Message(), value.Message())
		default:
			to.Set(field, value)
		}
	}
}

// hasFields reports whether a field is a message whose own fields can be set one by one.
func hasFields(field protoreflect.FieldDescriptor) bool {
	return field.Message() != nil && field.Cardinality() != protoreflect.Repeated && field.Message().ParentFile().Package() != "google.protobuf"
}

// Split parts a mask that also covers a second message, which the request has in the field name.
// The paths of that message lose the name, and the name alone stands for all of it.
func Split(m *fieldmaskpb.FieldMask, name string) (rest, named *fieldmaskpb.FieldMask) {
	rest, named = new(fieldmaskpb.FieldMask), new(fieldmaskpb.FieldMask)
	for _, text := range m.GetPaths() {
		below, nested := strings.CutPrefix(text, name+".")
		switch {
		case text == name:
			named.Paths = append(named.Paths, Everything)
		case nested:
			named.Paths = append(named.Paths, below)
		default:
			rest.Paths = append(rest.Paths, text)
		}
	}
	return rest, named
}
