package apierr

import (
	"errors"
	"fmt"

	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
)

// Validate checks a request against the rules in its .proto file and names the first bad field.
func Validate(request proto.Message) error {
	err := protovalidate.Validate(request, protovalidate.WithFailFast())
	if invalid, ok := errors.AsType[*protovalidate.ValidationError](err); ok {
		violation := invalid.Violations[0].Proto
		return &InvalidError{Field: protovalidate.FieldPathString(violation.GetField()), Problem: violation.GetMessage()}
	}
	if err != nil {
		return fmt.Errorf("validate request: %w", err)
	}
	return nil
}
