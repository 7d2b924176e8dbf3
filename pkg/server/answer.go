package server

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/fit"
)

// fitAnswer abridges an answer that its caller could not read, and returns its size. Only the answer
// of a read is ever refused: that of every write is small, or can be abridged.
func fitAnswer(ctx context.Context, answer proto.Message) (int, error) {
	size := proto.Size(answer)
	if size <= fit.DefaultBytes {
		return size, nil
	}
	limit := fit.Limit(ctx)
	if size <= limit {
		return size, nil
	}
	fits := fit.Abridge(answer, limit)
	if !fits {
		return 0, apierr.Invalid("request", "its answer has %d bytes, and this client accepts %d: ask for less at a time, or raise the client's limit and state it in the header %s",
			size, limit, fit.Header)
	}
	return proto.Size(answer), nil
}
