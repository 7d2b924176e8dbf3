package operator

import (
	"iter"
	"os"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// messageLine is a line of a list whose JSON form is the API's own.
type messageLine struct {
	message proto.Message
	row     []any
}

func (l messageLine) cells() []any { return l.row }

func (l messageLine) MarshalJSON() ([]byte, error) { return protojson.Marshal(l.message) }

// printMessages is printList for such lines.
func printMessages[M proto.Message](header []any, messages iter.Seq2[M, error], rowOf func(M) []any, asJSON bool) error {
	return printList(os.Stdout, header, messages, func(m M) messageLine { return messageLine{message: m, row: rowOf(m)} }, asJSON)
}
