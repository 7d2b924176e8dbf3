package reports

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	timestampName = "google.protobuf.Timestamp"
	figureName    = "tallyport.reporting.v1.Figure"
	// maxFields is how many fields a message may have, since each takes a bit while it is written.
	maxFields = 64
)

// jsonForm turns an encoded message into protobuf's JSON; scanner says why protojson does not.
// Numbers, flags and lists are there even if zero or empty; a text, a time or an amount that is unset is not.
type jsonForm struct {
	// byNumber is nil where no field has the number.
	byNumber []*jsonField
	defaults []*jsonField
}

type jsonField struct {
	kind   protoreflect.Kind
	isList bool
	bit    uint64
	// key is as in `"sku":`, and whenAbsent is the value of a field that the wire leaves out.
	key, whenAbsent string
	// names has an enum's, in quotes.
	names map[int32]string
	// message is nil for a timestamp.
	message *jsonForm
}

func newJSONForm(message protoreflect.MessageDescriptor) (*jsonForm, error) {
	form, fields := new(jsonForm), message.Fields()
	if fields.Len() > maxFields {
		return nil, fmt.Errorf("%s has too many fields for --json", message.FullName())
	}
	for i := range fields.Len() {
		field, err := newJSONField(fields.Get(i))
		if err != nil {
			return nil, err
		}
		number := int(fields.Get(i).Number())
		for len(form.byNumber) <= number {
			form.byNumber = append(form.byNumber, nil)
		}
		form.byNumber[number] = field
		if field.whenAbsent != "" {
			form.defaults = append(form.defaults, field)
		}
	}
	return form, nil
}

var jsonZeros = map[protoreflect.Kind]string{
	protoreflect.BoolKind: "false", protoreflect.Int32Kind: "0", protoreflect.Int64Kind: `"0"`, protoreflect.DoubleKind: "0",
}

func newJSONField(d protoreflect.FieldDescriptor) (f *jsonField, err error) {
	f = &jsonField{kind: d.Kind(), isList: d.IsList(), bit: 1 << d.Index(), key: strconv.Quote(d.JSONName()) + ":"}
	switch {
	case !hasJSONForm(d):
		return nil, fmt.Errorf("--json cannot write the field %s", d.FullName())
	case d.Enum() != nil:
		f.names = quotedNames(d.Enum().Values())
	case d.Message() != nil && d.Message().FullName() != timestampName:
		f.message, err = newJSONForm(d.Message())
	}
	switch {
	case err != nil:
		return nil, err
	case d.IsList():
		f.whenAbsent = "[]"
	case f.message != nil && d.Message().FullName() == figureName:
		f.whenAbsent = string(f.message.append(nil, scan(nil, new(bool))))
	case !d.HasPresence():
		f.whenAbsent = jsonZeros[d.Kind()]
	}
	return f, nil
}

// hasJSONForm is true of the kinds of field that reports have.
func hasJSONForm(d protoreflect.FieldDescriptor) bool {
	switch {
	case d.IsMap(), d.IsPacked():
		return false
	case d.Message() != nil:
		return d.Message().FullName() == timestampName || d.Message().ParentFile().Package() != "google.protobuf"
	default:
		return d.Kind() == protoreflect.StringKind || d.Kind() == protoreflect.EnumKind || jsonZeros[d.Kind()] != ""
	}
}

func quotedNames(values protoreflect.EnumValueDescriptors) map[int32]string {
	names := map[int32]string{}
	for i := range values.Len() {
		names[int32(values.Get(i).Number())] = strconv.Quote(string(values.Get(i).Name()))
	}
	return names
}

// append relies on a list's items coming together, as protobuf's encoders send them. A comma follows
// each value, and the last of an object or a list gives way to its bracket.
func (form *jsonForm) append(to []byte, s scanner) []byte {
	to = append(to, '{')
	var seen uint64
	for s.next() {
		if uint(s.number) >= uint(len(form.byNumber)) || form.byNumber[s.number] == nil { // a newer server's
			continue
		}
		f := form.byNumber[s.number]
		switch {
		case !f.isList:
			to = append(to, f.key...)
		case seen&f.bit == 0:
			to = append(append(to, f.key...), '[')
		default:
			to = append(to[:len(to)-len("],")], ',')
		}
		seen |= f.bit
		to = f.appendValue(to, &s)
		if f.isList {
			to = append(to, ']')
		}
		to = append(to, ',')
	}
	for _, f := range form.defaults {
		if seen&f.bit == 0 {
			to = append(to, f.key...)
			to = append(append(to, f.whenAbsent...), ',')
		}
	}
	if to[len(to)-1] == ',' {
		to = to[:len(to)-1]
	}
	return append(to, '}')
}

func (f *jsonField) appendValue(to []byte, s *scanner) []byte {
	switch {
	case f.kind == protoreflect.StringKind:
		return appendJSONText(to, s.bytes())
	case f.kind == protoreflect.Int64Kind:
		return append(strconv.AppendInt(append(to, '"'), int64(s.bits), 10), '"')
	case f.message != nil:
		return f.message.append(to, s.inner())
	case f.kind == protoreflect.MessageKind:
		return append(s.time().UTC().AppendFormat(append(to, '"'), time.RFC3339Nano), '"')
	case f.kind == protoreflect.BoolKind:
		return strconv.AppendBool(to, s.bits != 0)
	case f.kind == protoreflect.DoubleKind:
		return strconv.AppendFloat(to, math.Float64frombits(s.bits), 'f', -1, 64)
	}
	name, isNamed := f.names[int32(s.bits)]
	if isNamed {
		return append(to, name...)
	}
	return strconv.AppendInt(to, int64(int32(s.bits)), 10)
}

func appendJSONText(to, text []byte) []byte {
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			escaped, _ := json.Marshal(string(text)) // any string has a JSON form
			return append(to, escaped...)
		}
	}
	to = append(to, '"')
	return append(append(to, text...), '"')
}
