package postgres

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
)

func TestArraysAreEncodedAsTheDriverWould(t *testing.T) {
	own := pgtype.NewMap()
	registerArrays(own)
	for oid, values := range map[uint32][]any{
		pgtype.TextArrayOID:  {[]string(nil), []string{}, []string{"", "杯子", `{"a", NULL}`}, []*string{nil}},
		pgtype.ByteaArrayOID: {[][]byte(nil), [][]byte{{}, {0, 255}}},
		pgtype.JSONArrayOID:  {[][]byte{[]byte("[]"), []byte(`{"a": 1}`)}},
		pgtype.Int8ArrayOID:  {[]int64(nil), []int64{}, []int64{0, -1, math.MaxInt64}, []int32{1}},
	} {
		for _, value := range values {
			got, err := own.Encode(oid, pgtype.BinaryFormatCode, value, []byte{})
			want, wantErr := pgtype.NewMap().Encode(oid, pgtype.BinaryFormatCode, value, []byte{})
			if err != nil || wantErr != nil || !bytes.Equal(got, want) || (got == nil) != (want == nil) {
				t.Errorf("%#v: got %x (%v), want %x (%v)", value, got, err, want, wantErr)
			}
		}
	}
}

func TestANilElementIsNull(t *testing.T) {
	own := pgtype.NewMap()
	registerArrays(own)
	encoded, err := own.Encode(pgtype.ByteaArrayOID, pgtype.BinaryFormatCode, [][]byte{nil, {}}, nil)
	var decoded [][]byte
	err = errors.Join(err, own.Scan(pgtype.ByteaArrayOID, pgtype.BinaryFormatCode, encoded, &decoded))
	if err != nil || decoded[0] != nil || decoded[1] == nil {
		t.Errorf("got %#v, %v", decoded, err)
	}
}
