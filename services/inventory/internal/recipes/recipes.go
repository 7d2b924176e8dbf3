// Package recipes knows what listings are made of. It caches SKU mapping's answers and follows
// its feed, so an order for a kit makes no call, and still reserves while that service is down.
package recipes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	resolveTimeout = 3 * time.Second
	// resolveChunk keeps an answer within SKU mapping's limit, even if every listing is a full kit.
	resolveChunk = 100
)

// Source expands listings.
type Source struct {
	mapping skumappingv1.SkuMappingServiceClient
	cache   cache

	// cursor is the last edit that the cache has heard of. Only Follow changes these.
	cursor    atomic.Int64
	following bool
}

// New returns a source that caches once Follow runs.
func New(mapping skumappingv1.SkuMappingServiceClient) *Source { return &Source{mapping: mapping} }

// Expand gives each listing line that lacks one its recipe as of orderTime, or now. It fails on
// the first listing that is not mapped.
func (s *Source) Expand(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines stock.Lines) error {
	if err := s.fill(ctx, channel, orderTime, lines, reading{}); err != nil {
		return err
	}
	for _, line := range lines {
		if len(line.Parts()) == 0 {
			return &apierr.NotMappedError{ChannelID: string(channel), ListingSKU: string(line.Listing)}
		}
	}
	return nil
}

var errNotCached = errors.New("a listing's recipe is not cached")

// ExpandCached is Expand for a caller that must not wait: it fails if SKU mapping would have to be asked.
func (s *Source) ExpandCached(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines stock.Lines) error {
	return s.fill(ctx, channel, orderTime, lines, reading{cachedOnly: true})
}

// Peek gives the listing lines their recipes as of SKU mapping's event asOf or later, for a reader.
// One that is not mapped is left without, and is not queued.
func (s *Source) Peek(ctx context.Context, channel stock.ChannelID, lines stock.Lines, asOf int64) error {
	return s.fill(ctx, channel, time.Time{}, lines, reading{peek: true, uncached: asOf > s.cursor.Load()})
}

// PeekAt is Peek for an order of some time.
func (s *Source) PeekAt(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines stock.Lines) error {
	return s.fill(ctx, channel, orderTime, lines, reading{peek: true})
}

type reading struct{ peek, uncached, cachedOnly bool }

func (s *Source) fill(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines stock.Lines, how reading) error {
	var unknown []*stock.Line
	for i := range lines {
		line := &lines[i]
		if line.Listing == "" || line.Recipe != nil {
			continue
		}
		orderTime = cmp.Or(orderTime, time.Now())
		if recipe, cached := s.cache.get(listingKey{channel, line.Listing}, orderTime); cached && !how.uncached {
			line.Recipe, line.Kits = recipe.items, recipe.kits
		} else {
			unknown = append(unknown, line)
		}
	}
	if how.cachedOnly && len(unknown) > 0 {
		return errNotCached
	}
	for chunk := range slices.Chunk(unknown, resolveChunk) {
		err := s.resolve(ctx, channel, orderTime, chunk, how.peek)
		if err != nil {
			return cmp.Or(ctx.Err(), unresolved(err))
		}
	}
	return nil
}

// unresolved is always UNAVAILABLE, since the order is not at fault and must not be given up. It
// passes on the words of a refusal, which say what an operator has to change.
func unresolved(err error) error {
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT {
		return &apierr.Told{Reason: commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, Message: "SKU mapping refuses: " + status.Convert(err).Message()}
	}
	return &apierr.UnavailableError{Server: "SKU mapping", Cause: err}
}

func (s *Source) resolve(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines []*stock.Line, peek bool) error {
	request := &skumappingv1.ResolveRequest{ChannelId: string(channel), OrderTime: timestamppb.New(orderTime), LinesOnly: true, Peek: peek, WithKits: true}
	for _, line := range lines {
		request.Lines = append(request.Lines, &skumappingv1.ResolveRequest_Line{ListingSku: string(line.Listing), Quantity: 1})
	}
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	response, err := s.mapping.Resolve(ctx, request)
	if err != nil {
		return err
	}
	if len(response.GetLines()) != len(lines) {
		return errors.New("the answer has the wrong number of lines")
	}
	for i, resolved := range response.GetLines() {
		if resolved.GetUnmapped() {
			continue
		}
		e := &entry{dependsOn: resolved.GetDependsOn(), asOf: response.GetAsOfSequence()}
		e.from, e.until = stamp.Time(resolved.GetValidFrom()), stamp.Time(resolved.GetValidUntil())
		e.items, e.kits = kit.Items(resolved.GetItems()), kit.Read(resolved.GetKits())
		lines[i].Recipe, lines[i].Kits = e.items, e.kits
		s.cache.put(listingKey{channel, lines[i].Listing}, e)
	}
	return nil
}

// Follow applies SKU mapping's edits to the cache until the stream breaks. Called again, it
// carries on where it stopped.
func (s *Source) Follow(ctx context.Context) error {
	if !s.following {
		head, err := s.mapping.ListProducts(ctx, &skumappingv1.ListProductsRequest{PageSize: 1})
		if err != nil {
			return err
		}
		s.following = true
		s.cache.reset(head.GetAsOfSequence())
		s.cursor.Store(head.GetAsOfSequence())
	}
	stream, err := s.mapping.WatchEvents(ctx, &skumappingv1.WatchEventsRequest{AfterSequence: s.cursor.Load()})
	for err == nil {
		var message *skumappingv1.WatchEventsResponse
		if message, err = stream.Recv(); message.GetEvent() == nil {
			continue
		}
		event := message.GetEvent()
		if event.GetSequence() != s.cursor.Load()+1 { // cursor 0 skips what was pruned
			s.cache.reset(event.GetSequence())
		}
		s.cache.invalidate(event.GetSequence(), event.GetInvalidates())
		s.cursor.Store(event.GetSequence())
	}
	if status.Code(err) == codes.OutOfRange {
		s.following = false
	}
	return err
}
