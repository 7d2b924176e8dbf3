package apierr

import (
	"sync"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

const maxIDBytes = 128

// skipPlainIDs spares the rule for ids where it plainly holds. Its expression would otherwise be
// most of what validating an order costs. All that it might refuse is still left to it.
var skipPlainIDs = protovalidate.WithFilter(protovalidate.FilterFunc(func(message protoreflect.Message, checked protoreflect.Descriptor) bool {
	field, isField := checked.(protoreflect.FieldDescriptor)
	if !isField || field.Kind() != protoreflect.StringKind || !hasOnlyTheIDRule(field) {
		return true
	}
	return !isPlainID(message.Get(field).String())
}))

// idFields remembers hasOnlyTheIDRule for each field.
var idFields sync.Map

func hasOnlyTheIDRule(field protoreflect.FieldDescriptor) bool {
	if known, seen := idFields.Load(field); seen {
		return known.(bool)
	}
	idRule := new(validate.StringRules)
	proto.SetExtension(idRule, commonv1.E_Id, true)
	rules, _ := proto.GetExtension(field.Options(), validate.E_Field).(*validate.FieldRules)
	only := proto.Equal(rules.GetString(), idRule) && len(rules.GetCel())+len(rules.GetCelExpression()) == 0
	idFields.Store(field, only)
	return only
}

// isPlainID reports whether text is short, and all visible ASCII.
func isPlainID(text string) bool {
	for i := range len(text) {
		if text[i] < '!' || text[i] > '~' {
			return false
		}
	}
	return text != "" && len(text) <= maxIDBytes
}
