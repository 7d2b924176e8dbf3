package worker

import (
	"context"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// tellGoods settles the lines that may be services, where the platform has not: those that are mapped take stock.
func (c *channel) tellGoods(ctx context.Context, s *order.Snapshot) error {
	doubtful := order.Snapshot{Lines: slices.DeleteFunc(slices.Clone(s.Lines), func(l order.Line) bool { return !l.MayBeService })}
	mapped := map[sku.Listing]bool{}
	for chunk := range slices.Chunk(doubtful.Listings(), askChunk) {
		answer, err := c.lookUp(ctx, &skumappingv1.ResolveRequest{OrderTime: timestamppb.New(s.Created), Peek: true}, chunk)
		if err != nil {
			return err
		}
		for i, line := range answer.GetLines() {
			mapped[chunk[i]] = !line.GetUnmapped()
		}
	}
	s.KeepGoods(func(name sku.Listing) bool { return mapped[name] })
	return nil
}
