package reports

import (
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/timestamppb"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

func TestJSONHasZeroCountsAndNoUnknownValues(t *testing.T) {
	var got strings.Builder
	row := &reportingv1.StockRow{WarehouseId: "la", Sku: "杯", InTransit: &reportingv1.Figure{Units: 2, Uncosted: 2}, Total: worth(2, 0)}
	must(t, replay(t, new(Stock).define, record(t, row)).printJSON(&got))
	wantText(t, got.String(), `{"warehouseId":"la","sku":"杯","inTransit":{"units":"2","uncosted":"2"},`+
		`"total":{"units":"2","value":{"currency":"USD","amount":"0"},"uncosted":"0"},"physical":"0","uncosted":"0",`+
		`"blocked":{"units":"0","uncosted":"0"},"damaged":{"units":"0","uncosted":"0"}}`+"\n")
}

func TestProtojsonReadsBackTheRowsOfEveryReport(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	methods := reportingv1.File_tallyport_reporting_v1_service_proto.Services().Get(0).Methods()
	for i := range methods.Len() {
		method := methods.Get(i)
		if !method.IsStreamingServer() {
			continue
		}
		fields := method.Output().Fields()
		if fields.ByName("heading").Number() != headingField || fields.ByName("rows").Number() != rowsField {
			t.Fatalf("%s numbers its fields unlike the other reports", method.Output().Name())
		}
		rowType, err := protoregistry.GlobalTypes.FindMessageByName(fields.ByName("rows").Message().FullName())
		must(t, err)
		form, err := newJSONForm(rowType.Descriptor())
		must(t, err)
		for range 50 {
			row, back := rowType.New().Interface(), rowType.New().Interface()
			fill(row.ProtoReflect(), random)
			line := form.append(nil, scan(encode(t, row), new(bool)))
			err := protojson.Unmarshal(line, back)
			if err != nil || !proto.Equal(row, back) {
				t.Fatalf("%v is written as %s (%v)", row, line, err)
			}
		}
	}
}

// fill sets most fields, and every figure.
func fill(message protoreflect.Message, random *rand.Rand) {
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		isFigure := field.Message() != nil && field.Message().FullName() == figureName
		switch {
		case field.IsList():
			list := message.Mutable(field).List()
			for range random.IntN(3) {
				list.Append(anyValue(field, list.NewElement(), random))
			}
		case isFigure || random.IntN(4) > 0:
			message.Set(field, anyValue(field, message.NewField(field), random))
		}
	}
}

func anyValue(field protoreflect.FieldDescriptor, blank protoreflect.Value, random *rand.Rand) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.StringKind:
		return protoreflect.ValueOf([]string{"MUG", "杯", `12" \ wide`, "two\nlines", strings.Repeat("long", 50)}[random.IntN(5)])
	case protoreflect.Int64Kind:
		return protoreflect.ValueOf(int64(random.Uint64()) >> random.IntN(64))
	case protoreflect.Int32Kind:
		return protoreflect.ValueOf(int32(random.Uint32()) >> random.IntN(32))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(random.NormFloat64())
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(true)
	case protoreflect.EnumKind:
		return protoreflect.ValueOf(protoreflect.EnumNumber(random.IntN(field.Enum().Values().Len() + 1)))
	}
	stamp, isTime := blank.Message().Interface().(*timestamppb.Timestamp)
	if isTime {
		stamp.Seconds, stamp.Nanos = random.Int64N(2e9), random.Int32N(1e6)*1000
	} else {
		fill(blank.Message(), random)
	}
	return blank
}
