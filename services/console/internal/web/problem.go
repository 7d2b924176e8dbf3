package web

import (
	"net/http"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// problem is why a call failed.
type problem struct {
	Service, Message string
	code             codes.Code
	// Down means that the service gave no answer.
	Down bool
	// Locked means that it waited in vain for another session's lock. It is Down too.
	Locked bool
}

var serviceNames = map[string]string{
	"inventory": "Inventory", "skumapping": "SKU mapping", "dispatch": "Dispatch",
	"transfer": "Transfer", "reconciliation": "Reconciliation", "channelsync": "Channel sync",
}

func problemOf(request proto.Message, err error) *problem {
	if err == nil {
		return nil
	}
	service := strings.Split(string(proto.MessageName(request)), ".")[1]
	code := status.Code(err)
	// Text that cannot be sent, such as invalid UTF-8, is INTERNAL with no reason.
	down := client.Undecided(err) && code != codes.ResourceExhausted && (code != codes.Internal || client.Reason(err) != 0)
	locked := client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_LOCKED
	return &problem{Service: serviceNames[service], Message: status.Convert(err).Message(), code: code, Down: down, Locked: locked}
}

func (p *problem) Missing() bool { return p.code == codes.NotFound }

func (p *problem) Denied() bool {
	return p.code == codes.PermissionDenied || p.code == codes.Unauthenticated
}

func (p *problem) status() int {
	switch {
	case p == nil:
		return http.StatusOK
	case p.Down:
		return http.StatusServiceUnavailable
	case p.Missing():
		return http.StatusNotFound
	case p.Denied():
		return http.StatusForbidden
	default:
		return http.StatusUnprocessableEntity
	}
}
