package reports

import (
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// The fields that the messages of every report have.
const headingField, rowsField = 1, 2

// stream is a report that has begun to arrive.
type stream struct {
	from    grpc.ClientStream
	heading *reportingv1.Heading
	message encoded
}

// encoded is the latest message as it came. Its methods make it one that protobuf lets decode itself.
type encoded struct{ wire []byte }

func (e *encoded) Unmarshal(wire []byte) error {
	e.wire = append(e.wire[:0], wire...)
	return nil
}

func (e *encoded) Reset()       { e.wire = e.wire[:0] }
func (*encoded) String() string { return "an encoded report" }
func (*encoded) ProtoMessage()  {}

// openStream waits for the first message, which has the heading.
func openStream(from grpc.ClientStream, err error) (*stream, error) {
	if err != nil {
		return nil, err
	}
	s := &stream{from: from, heading: new(reportingv1.Heading)}
	err = s.receive()
	if err != nil {
		return nil, err
	}
	field := scan(s.message.wire, new(bool))
	for field.next() {
		if field.number == headingField {
			return s, proto.Unmarshal(field.bytes(), s.heading)
		}
	}
	return nil, errors.New("the reporting service sent a report with no heading")
}

func (s *stream) receive() error { return s.from.RecvMsg(&s.message) }

// each hands use every row, encoded.
func (s *stream) each(use func(row []byte) error) error {
	for {
		garbled := false
		field := scan(s.message.wire, &garbled)
		for field.next() {
			if field.number != rowsField {
				continue
			}
			err := use(field.bytes())
			if err != nil {
				return err
			}
		}
		if garbled {
			return errGarbled
		}
		err := s.receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
