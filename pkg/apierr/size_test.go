package apierr

import (
	"encoding/base64"
	"log/slog"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
)

func TestAnErrorThatQuotesALongTextFitsInAnyClientsHeaders(t *testing.T) {
	long := strings.Repeat("杯", 1<<20)

	told := Status(t.Context(), slog.New(slog.DiscardHandler), &NotMappedError{ChannelID: long, ListingSKU: long})

	bytes := 3*len(told.Message()) + base64.StdEncoding.EncodedLen(proto.Size(told.Proto()))
	if bytes > 7<<10 || len(told.Details()) != 1 {
		t.Errorf("its headers take %d bytes, with %d details", bytes, len(told.Details()))
	}
}
