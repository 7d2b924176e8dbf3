package client

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/fit"
)

// maxTellingKeys leaves room for a token, a caller, a trace and its baggage.
const maxTellingKeys = 4

// likeness is what calls must have in common to be joined.
type likeness struct {
	channel      string
	metadata     string
	waitForReady bool
	// values are those of the telling keys.
	values [maxTellingKeys]any
}

// likenessOf is false for a call that must go alone.
func likenessOf(ctx context.Context, order *inventoryv1.ReserveRequest, options []grpc.CallOption, telling []any) (likeness, bool) {
	like := likeness{channel: order.GetChannelId()}
	for _, option := range options {
		switch option := option.(type) {
		case grpc.StaticMethodCallOption:
		case grpc.FailFastCallOption:
			like.waitForReady = !option.FailFast
		case grpc.MaxRecvMsgSizeCallOption:
			if option.MaxRecvMsgSize != fit.MaxBytes {
				return like, false
			}
		default: // such as credentials of its own, or a wish to see the headers
			return like, false
		}
	}
	if len(telling) > maxTellingKeys {
		return like, false
	}
	for i, key := range telling {
		like.values[i] = ctx.Value(key)
		if !canCompare(like.values[i]) {
			return like, false
		}
	}
	headers, _ := metadata.FromOutgoingContext(ctx)
	if len(headers) > 0 {
		like.metadata = fmt.Sprintf("%q", headers)
	}
	return like, true
}

func canCompare(value any) bool { return value == nil || reflect.ValueOf(value).Comparable() }

// configuredAlike is false if a service config gives Reserve a timeout or retries that a batch would not have.
func configuredAlike(conn *grpc.ClientConn) bool {
	return conn.GetMethodConfig(inventoryv1.InventoryService_Reserve_FullMethodName) ==
		conn.GetMethodConfig(inventoryv1.InventoryService_BatchReserve_FullMethodName)
}

// tellingKeys are the context keys that tell a connection's calls apart: its credentials or tracing
// read them, and calls have differed in them. A sharedContext finds them.
type tellingKeys struct {
	mu   sync.RWMutex
	keys []any
}

func (t *tellingKeys) list() []any {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.keys
}

// add stops at one key too many, which ends all joining.
func (t *tellingKeys) add(key any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.keys) <= maxTellingKeys && !slices.Contains(t.keys, key) {
		t.keys = append(t.keys, key)
	}
}
