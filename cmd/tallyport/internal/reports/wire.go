package reports

import (
	"errors"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

var errGarbled = errors.New("the reporting service sent a row that cannot be read")

// scanner steps through the fields of an encoded message, for --json and for the ledger's rows. A year's ledger has
// 5 million rows and 10 s, which is 2 µs a row. In processor time, proto.Unmarshal took 1.9 µs for a row and entry.decode
// 0.6 µs; with protojson it took 13.7 µs, and jsonForm 0.8 µs. Memory was alike, at under 50 MB.
type scanner struct {
	wire []byte
	// at and end bound what is left of the message, which may be a part of wire.
	at, end int
	// garbled is shared with the scanners of inner messages.
	garbled *bool

	// The current field has its value in bits, or in wire from start up to at.
	number protowire.Number
	bits   uint64
	start  int
}

func scan(wire []byte, garbled *bool) scanner {
	return scanner{wire: wire, end: len(wire), garbled: garbled}
}

func (s *scanner) next() bool {
	if s.at == s.end {
		return false
	}
	number, kind := protowire.DecodeTag(s.varint())
	s.number, s.bits, s.start = number, 0, s.at
	switch kind {
	case protowire.VarintType:
		s.bits = s.varint()
	case protowire.BytesType:
		s.skip(s.varint())
	case protowire.Fixed64Type:
		s.skip(8)
		s.bits, _ = protowire.ConsumeFixed64(s.bytes()) // skip has checked the length
	case protowire.Fixed32Type:
		s.skip(4)
	default:
		s.fail()
	}
	return !*s.garbled
}

func (s *scanner) varint() uint64 {
	if s.at < s.end && s.wire[s.at] < 0x80 { // as nearly all tags and lengths are
		s.at++
		return uint64(s.wire[s.at-1])
	}
	value, size := protowire.ConsumeVarint(s.wire[s.at:s.end])
	if size < 0 {
		s.fail()
		return 0
	}
	s.at += size
	return value
}

func (s *scanner) skip(size uint64) {
	s.start = s.at
	if size > uint64(s.end-s.at) {
		s.fail()
		return
	}
	s.at += int(size)
}

func (s *scanner) fail() { *s.garbled, s.at = true, s.end }

func (s *scanner) bytes() []byte { return s.wire[s.start:s.at] }

// inner scans the current field's message.
func (s *scanner) inner() scanner {
	return scanner{wire: s.wire, at: s.start, end: s.at, garbled: s.garbled}
}

// time reads the current field's google.protobuf.Timestamp.
func (s *scanner) time() time.Time {
	var seconds, nanos int64
	part := s.inner()
	for part.next() {
		switch part.number {
		case 1:
			seconds = int64(part.bits)
		case 2:
			nanos = int64(part.bits)
		}
	}
	return time.Unix(seconds, nanos)
}
