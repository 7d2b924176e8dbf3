// Package enum maps between protobuf enums and the lower-case names that rules and tables use:
// "in_transit" is BUCKET_IN_TRANSIT.
package enum

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Proto is a generated enum type.
type Proto interface {
	~int32
	protoreflect.Enum
}

// Mapping converts both ways. The unspecified value is the empty name.
type Mapping[N ~string, P Proto] struct {
	values map[N]P
	names  map[P]N
}

// Map builds the mapping from P's descriptor.
func Map[N ~string, P Proto]() Mapping[N, P] {
	m := Mapping[N, P]{values: map[N]P{}, names: map[P]N{}}
	values := P(0).Descriptor().Values()
	prefix := strings.TrimSuffix(string(values.ByNumber(0).Name()), "UNSPECIFIED")
	for i := range values.Len() {
		if value := values.Get(i); value.Number() != 0 {
			name := N(strings.ToLower(strings.TrimPrefix(string(value.Name()), prefix)))
			m.values[name], m.names[P(value.Number())] = P(value.Number()), name
		}
	}
	return m
}

// Proto returns the enum value of a name.
func (m Mapping[N, P]) Proto(name N) P { return m.values[name] }

// Name returns the name of an enum value.
func (m Mapping[N, P]) Name(value P) N { return m.names[value] }
