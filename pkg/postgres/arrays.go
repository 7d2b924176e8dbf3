package postgres

import (
	"encoding/binary"
	"math"

	"github.com/jackc/pgx/v5/pgtype"
)

// registerArrays gives a connection quick encoders for the kinds of array that a batch is mostly
// made of. The driver's own puts each element in an interface and reflects on it.
func registerArrays(types *pgtype.Map) {
	registerArray(types, pgtype.TextArrayOID, pgtype.TextOID, func(buf []byte, text string) []byte {
		buf = binary.BigEndian.AppendUint32(buf, uint32(len(text)))
		return append(buf, text...)
	})
	registerArray(types, pgtype.Int8ArrayOID, pgtype.Int8OID, func(buf []byte, number int64) []byte {
		buf = binary.BigEndian.AppendUint32(buf, 8)
		return binary.BigEndian.AppendUint64(buf, uint64(number))
	})
	registerArray(types, pgtype.ByteaArrayOID, pgtype.ByteaOID, appendBytes)
	registerArray(types, pgtype.JSONArrayOID, pgtype.JSONOID, appendBytes)
}

func appendBytes(buf, bytes []byte) []byte {
	if bytes == nil {
		return binary.BigEndian.AppendUint32(buf, math.MaxUint32) // NULL
	}
	buf = binary.BigEndian.AppendUint32(buf, uint32(len(bytes)))
	return append(buf, bytes...)
}

func registerArray[T any](types *pgtype.Map, oid, elementOID uint32, appendElement func([]byte, T) []byte) {
	builtIn, _ := types.TypeForOID(oid)
	types.RegisterType(&pgtype.Type{Name: builtIn.Name, OID: oid, Codec: sliceCodec[T]{builtIn.Codec, elementOID, appendElement}})
}

// sliceCodec encodes a []T in binary, and leaves all else to the driver.
type sliceCodec[T any] struct {
	pgtype.Codec
	elementOID    uint32
	appendElement func([]byte, T) []byte
}

func (c sliceCodec[T]) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	_, isSlice := value.([]T)
	if isSlice && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanEncode(types, oid, format, value)
}

func (c sliceCodec[T]) Encode(value any, buf []byte) ([]byte, error) {
	elements := value.([]T)
	if elements == nil {
		return nil, nil // NULL
	}
	const dimensions, hasNulls, lowerBound = 1, 0, 1 // PostgreSQL finds the NULLs by itself
	for _, field := range [...]uint32{dimensions, hasNulls, c.elementOID, uint32(len(elements)), lowerBound} {
		buf = binary.BigEndian.AppendUint32(buf, field)
	}
	for _, element := range elements {
		buf = c.appendElement(buf, element)
	}
	return buf, nil
}

// Column picks one field of each item, as an array argument for unnest.
func Column[T, V any](items []T, field func(*T) V) []V {
	values := make([]V, len(items))
	for i := range items {
		values[i] = field(&items[i])
	}
	return values
}

// Texts is a list of ids as an array argument. The driver is slow to encode other types than string.
func Texts[T ~string](ids []T) []string {
	return Column(ids, func(id *T) string { return string(*id) })
}
