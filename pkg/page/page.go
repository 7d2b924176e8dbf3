// Package page implements keyset paging for list calls.
package page

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const (
	defaultSize = 100
	maxSize     = 1000
	// MaxBytes keeps a page under the 4 MiB that gRPC clients accept by default.
	MaxBytes = 3 << 20
)

// Request is any list request.
type Request interface {
	proto.Message
	GetPageSize() int32
	GetPageToken() string
}

// Page is a position in a list that is sorted by a key of type K.
type Page[K any] struct {
	// After is the key of the last item already returned; zero on the first page.
	After  K
	size   int
	filter uint64
	// taken is the bytes of what shares the answer with the items.
	taken int
}

type token[K any] struct {
	After  K      `json:"a"`
	Filter uint64 `json:"f"`
}

// Parse reads a request's position. A token from a list with other filters is refused.
func Parse[K any](request Request) (Page[K], error) {
	p := Page[K]{size: min(int(request.GetPageSize()), maxSize), filter: filterHash(request)}
	if p.size <= 0 {
		p.size = defaultSize
	}
	if request.GetPageToken() == "" {
		return p, nil
	}
	var t token[K]
	raw, err := base64.RawURLEncoding.DecodeString(request.GetPageToken())
	if err != nil || json.Unmarshal(raw, &t) != nil || t.Filter != p.filter || hasNUL(raw) {
		return p, apierr.Invalid("page_token", "must come from the previous page of the same list, with the same filters")
	}
	p.After = t.After
	return p, nil
}

// hasNUL looks in JSON for what PostgreSQL cannot take, and no key holds.
func hasNUL(raw []byte) bool {
	return strings.Contains(strings.ReplaceAll(string(raw), `\\`, ""), `\u0000`)
}

// AtMost lowers the page's size, for a list whose items are dear.
func (p Page[K]) AtMost(size int) Page[K] {
	p.size = min(p.size, size)
	return p
}

// Beside leaves room for a message that shares the answer with the page.
func (p Page[K]) Beside(other proto.Message) Page[K] {
	p.taken += proto.Size(other)
	return p
}

// Limit is how many items to fetch: one more than a page, to learn whether another follows.
func (p Page[K]) Limit() int { return p.size + 1 }

// Cut converts up to a page of the fetched items and returns the token of the next page, if any.
func Cut[K, T any, M proto.Message](p Page[K], items []T, key func(T) K, convert func(T) M) ([]M, string, error) {
	var messages []M
	bytes := p.taken
	for i, item := range items {
		message := convert(item)
		bytes += proto.Size(message)
		if i == p.size || (i > 0 && bytes > MaxBytes) {
			raw, err := json.Marshal(token[K]{After: key(items[i-1]), Filter: p.filter})
			return messages, base64.RawURLEncoding.EncodeToString(raw), err
		}
		messages = append(messages, message)
	}
	return messages, "", nil
}

// AsIs is the conversion for items that are stored as messages.
func AsIs[M proto.Message](message M) M { return message }

// filterHash digests the list's name and every field of the request but its paging.
func filterHash(request Request) uint64 {
	filters := proto.Clone(request).ProtoReflect()
	fields := filters.Descriptor().Fields()
	filters.Clear(fields.ByName("page_size"))
	filters.Clear(fields.ByName("page_token"))
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(filters.Interface()) // it was just decoded
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%s %s", filters.Descriptor().FullName(), encoded)
	return hash.Sum64()
}
