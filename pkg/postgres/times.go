package postgres

import (
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// registerTimes makes a connection read each timestamptz in UTC, and NULL as the zero time.
// Writing is left alone, since a caller may mean the year 1: a statement asks for NULL with nullif.
func registerTimes(conn *pgx.Conn) {
	codec := timeCodec{&pgtype.TimestamptzCodec{ScanLocation: time.UTC}}
	conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: codec})
}

type timeCodec struct{ *pgtype.TimestamptzCodec }

func (c timeCodec) PlanScan(types *pgtype.Map, oid uint32, format int16, target any) pgtype.ScanPlan {
	_, isTime := target.(*time.Time)
	if !isTime {
		return c.TimestamptzCodec.PlanScan(types, oid, format, target)
	}
	return timePlan{c.TimestamptzCodec.PlanScan(types, oid, format, new(nullableTime))}
}

type timePlan struct{ next pgtype.ScanPlan }

func (p timePlan) Scan(src []byte, target any) error {
	return p.next.Scan(src, (*nullableTime)(target.(*time.Time)))
}

type nullableTime time.Time

func (t *nullableTime) ScanTimestamptz(value pgtype.Timestamptz) error {
	if value.InfinityModifier != pgtype.Finite {
		return fmt.Errorf("%s is not a time that Go can hold", value.InfinityModifier)
	}
	*t = nullableTime(value.Time)
	return nil
}
