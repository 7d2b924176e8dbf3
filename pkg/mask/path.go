package mask

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// path leads through nested messages to a field or, if that is a map, perhaps to one entry.
type path struct {
	fields []protoreflect.FieldDescriptor
	key    string
}

func parsePath(message protoreflect.MessageDescriptor, text string) (path, error) {
	var p path
	for rest := text; ; {
		name, below, nested := strings.Cut(rest, ".")
		field := message.Fields().ByName(protoreflect.Name(name))
		if field == nil {
			return p, apierr.Invalid("update_mask", "%q is not a field of %s, which has %s", name, message.Name(), fieldNames(message))
		}
		p.fields = append(p.fields, field)
		key := strings.Trim(below, "`") // AIP-161 quotes a key that is not a plain word
		switch {
		case !nested:
			return p, nil
		case field.IsMap() && field.MapKey().Kind() == protoreflect.StringKind && key != "":
			p.key = key
			return p, nil
		case !hasFields(field):
			return p, apierr.Invalid("update_mask", "%q goes into %s, which is set as a whole", text, name)
		}
		message, rest = field.Message(), below
	}
}

func fieldNames(message protoreflect.MessageDescriptor) string {
	names := make([]string, message.Fields().Len())
	for i := range names {
		names[i] = string(message.Fields().Get(i).Name())
	}
	return strings.Join(names, ", ")
}

// take copies what the path leads to, or clears it if from has nothing there.
func (p path) take(to, from protoreflect.Message) {
	parents, last := p.fields[:len(p.fields)-1], p.fields[len(p.fields)-1]
	for _, parent := range parents {
		if !to.Has(parent) && !from.Has(parent) {
			return // making the parent would drop the member that its oneof has
		}
		to, from = to.Mutable(parent).Message(), from.Get(parent).Message()
	}
	if p.key == "" {
		takeField(to, from, last)
		return
	}
	key, entries := protoreflect.ValueOfString(p.key).MapKey(), from.Get(last).Map()
	if entries.Has(key) {
		to.Mutable(last).Map().Set(key, entries.Get(key))
	} else {
		to.Mutable(last).Map().Clear(key)
	}
}

func takeField(to, from protoreflect.Message, field protoreflect.FieldDescriptor) {
	if from.Has(field) {
		to.Set(field, from.Get(field))
	} else {
		to.Clear(field)
	}
}
