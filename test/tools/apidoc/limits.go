package main

import (
	"fmt"
	"slices"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	_ "github.com/tallyport/tallyport/pkg/api/common/v1" // its rules for strings
)

// wording has the validation rules that a caller should know of, in the order in which they are told.
var wording = []struct {
	rule   protoreflect.Name
	format string
}{
	{"const", "must be %v"}, {"gt", "above %v"}, {"gte", "from %v"}, {"lte", "up to %v"},
	{"min_items", "at least %v"}, {"max_items", "at most %v"}, {"max_pairs", "at most %v"},
	{"min_len", "at least %v characters"}, {"max_len", "at most %v characters"}, {"max_bytes", "at most %v bytes"}, {"pattern", "`%v`"},
}

// limitsOf words what the server checks of a field.
func limitsOf(field protoreflect.FieldDescriptor) (limits []string) {
	rules := proto.GetExtension(field.Options(), validate.E_Field).(*validate.FieldRules)
	typed := rules.ProtoReflect().WhichOneof(rules.ProtoReflect().Descriptor().Oneofs().ByName("type"))
	if typed != nil {
		limits = typedLimits(rules.ProtoReflect().Get(typed).Message())
	}
	for _, rule := range rules.GetCel() {
		limits = append(limits, rule.GetMessage())
	}
	// No empty string passes a named rule, unless the rule is skipped for it.
	named := slices.Contains(limits, "`id`") || slices.Contains(limits, "`stated`")
	if choice := field.ContainingOneof(); rules.GetRequired() || named && choice == nil && rules.GetIgnore() == validate.Ignore_IGNORE_UNSPECIFIED {
		limits = append(limits, "**required**")
	}
	return limits
}

func typedLimits(rules protoreflect.Message) (limits []string) {
	for field := range rules.Range {
		if field.IsExtension() {
			limits = append(limits, fmt.Sprintf("`%s`", field.Name()))
		}
	}
	slices.Sort(limits)
	var bounds []string
	for _, w := range wording {
		if field := rules.Descriptor().Fields().ByName(w.rule); field != nil && rules.Has(field) {
			value := rules.Get(field).Interface()
			if field.Message() != nil {
				value = rules.Get(field).Message().Interface().(*durationpb.Duration).AsDuration()
			}
			bounds = append(bounds, fmt.Sprintf(w.format, value))
		}
	}
	if len(bounds) > 0 {
		limits = append(limits, strings.Join(bounds, ", "))
	}
	return limits
}

// demandOf is what a named rule says when it refuses.
func demandOf(rule protoreflect.ExtensionDescriptor) string {
	return proto.GetExtension(rule.Options(), validate.E_Predefined).(*validate.PredefinedRules).GetCel()[0].GetMessage()
}
