package reports

import (
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// The fields that the messages of every report have.
const headingField, rowsField = 1, 2

// stream is a report that has begun to arrive.
type stream struct {
	from    grpc.ClientStream
	heading *reportingv1.Heading
	// message is the latest, still encoded.
	message []byte
}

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
	field := scan(s.message, new(bool))
	for field.next() {
		if field.number == headingField {
			return s, proto.Unmarshal(field.bytes(), s.heading)
		}
	}
	return nil, errors.New("the reporting service sent a report with no heading")
}

// receive leaves a message encoded, by taking it for one whose fields are all unknown.
func (s *stream) receive() error {
	var message emptypb.Empty
	err := s.from.RecvMsg(&message)
	s.message = message.ProtoReflect().GetUnknown()
	return err
}

// each hands use every row, encoded.
func (s *stream) each(use func(row []byte) error) error {
	for {
		field := scan(s.message, new(bool)) // gRPC has checked that the fields are whole
		for field.next() {
			if field.number != rowsField {
				continue
			}
			err := use(field.bytes())
			if err != nil {
				return err
			}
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
