package apierr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Validate checks a request against the rules in its .proto file and names the first bad field.
func Validate(request proto.Message) error {
	return firstViolation(protovalidate.Validate(request, protovalidate.WithFailFast(), skipPlainIDs))
}

// ValidateFields is Validate for some plain fields of a message whose others may be incomplete.
func ValidateFields(message proto.Message, names ...protoreflect.Name) error {
	named := protovalidate.FilterFunc(func(_ protoreflect.Message, checked protoreflect.Descriptor) bool {
		return slices.Contains(names, checked.Name())
	})
	return firstViolation(protovalidate.Validate(message, protovalidate.WithFailFast(), protovalidate.WithFilter(named)))
}

func firstViolation(err error) error {
	if invalid, ok := errors.AsType[*protovalidate.ValidationError](err); ok {
		violation := invalid.Violations[0].Proto
		return &InvalidError{Field: protovalidate.FieldPathString(violation.GetField()), Problem: violation.GetMessage()}
	}
	if err != nil {
		return fmt.Errorf("validate request: %w", err)
	}
	return nil
}

// Within names a bad field of a message from the request down, where that has the message in parent.
func Within(parent string, err error) error {
	invalid, ok := errors.AsType[*InvalidError](err)
	if !ok {
		return err
	}
	return &InvalidError{Field: strings.Trim(parent+"."+invalid.Field, "."), Problem: invalid.Problem}
}
