package budget

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// countParts counts the messages and list items in an encoded message, without decoding it. They,
// and not its bytes, are what it costs: an empty one is two bytes on the wire, and a struct in memory.
// It stops at a fault, as decoding will.
func countParts(encoded []byte, message protoreflect.MessageDescriptor) (parts int) {
	fields := message.Fields()
	for len(encoded) > 0 {
		number, kind, tagLength := protowire.ConsumeTag(encoded)
		if tagLength < 0 {
			return parts
		}
		value := encoded[tagLength:]
		length := protowire.ConsumeFieldValue(number, kind, value)
		if length < 0 {
			return parts
		}
		encoded = value[length:]
		if kind != protowire.BytesType {
			continue
		}
		field := fields.ByNumber(number)
		switch {
		case field == nil:
		case field.Message() != nil:
			inner, _ := protowire.ConsumeBytes(value)
			parts += 1 + countParts(inner, field.Message())
		case field.IsList():
			parts++
		}
	}
	return parts
}
