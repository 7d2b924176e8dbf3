package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/intake"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const defaultSilence = time.Hour

func (s *Server) IngestEvents(ctx context.Context, req *reconciliationv1.IngestEventsRequest) (*reconciliationv1.IngestEventsResponse, error) {
	var fields apierr.Fields
	parcel := intake.Parcel{Source: order.SourceID(req.GetSourceId()), Watermark: fields.Time(req.GetWatermark(), "watermark")}
	if err := cmp.Or(fields.Err(), intake.CheckWatermark(parcel.Watermark)); err != nil {
		return nil, err
	}
	for _, event := range req.GetEvents() {
		parcel.Letters = append(parcel.Letters, intake.Letter{Event: event})
	}
	return s.Intake.Take(ctx, parcel)
}

func sourceMessage(s store.Source) *reconciliationv1.Source {
	return &reconciliationv1.Source{
		Id: string(s.ID), DefaultChannelId: string(s.Channel), DefaultCurrency: s.Currency, SilentAfter: durationpb.New(s.SilentAfter),
		Retired: s.Retired, Watermark: stamp.Proto(s.Watermark), HeardTime: stamp.Proto(s.Heard),
	}
}

func (s *Server) SetSource(ctx context.Context, req *reconciliationv1.SetSourceRequest) (*reconciliationv1.SetSourceResponse, error) {
	source, err := s.Store.EditSource(ctx, order.SourceID(req.GetSource().GetId()), func(source *store.Source) (err error) {
		wanted := req.GetSource()
		if mask.Partial(req.GetUpdateMask()) {
			if wanted, err = mask.Apply(sourceMessage(*source), wanted, req.GetUpdateMask()); err != nil {
				return err
			}
		}
		source.Channel, source.Currency, source.Retired = finding.ChannelID(wanted.GetDefaultChannelId()), wanted.GetDefaultCurrency(), wanted.GetRetired()
		source.SilentAfter = cmp.Or(wanted.GetSilentAfter().AsDuration(), defaultSilence)
		return nil
	})
	return &reconciliationv1.SetSourceResponse{Source: sourceMessage(source)}, err
}

func (s *Server) ListSources(ctx context.Context, req *reconciliationv1.ListSourcesRequest) (*reconciliationv1.ListSourcesResponse, error) {
	p, err := page.Parse[order.SourceID](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Sources(ctx, p)
	if err != nil {
		return nil, err
	}
	sources, next, err := page.Cut(p, listed.Items, func(s store.Source) order.SourceID { return s.ID }, sourceMessage)
	return &reconciliationv1.ListSourcesResponse{Sources: sources, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) ListDeadLetters(ctx context.Context, req *reconciliationv1.ListDeadLettersRequest) (*reconciliationv1.ListDeadLettersResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.DeadLetters(ctx, p, order.SourceID(req.GetSourceId()))
	if err != nil {
		return nil, err
	}
	letters, next, err := page.Cut(p, listed.Items, func(l store.DeadLetter) int64 { return l.ID }, func(l store.DeadLetter) *reconciliationv1.DeadLetter {
		return &reconciliationv1.DeadLetter{SourceId: string(l.Source), Cause: l.Cause, Payload: l.Payload, Time: stamp.Proto(l.Time)}
	})
	return &reconciliationv1.ListDeadLettersResponse{DeadLetters: letters, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) SetPrice(ctx context.Context, req *reconciliationv1.SetPriceRequest) (*reconciliationv1.SetPriceResponse, error) {
	var fields apierr.Fields
	var item order.Item
	if req.GetListingSku() != "" {
		item.Listing = fields.Listing(req.GetListingSku(), "listing_sku")
	} else {
		item.SKU = fields.Master(req.GetSku(), "sku")
	}
	from := fields.Time(req.GetStartTime(), "start_time")
	if err := fields.Err(); err != nil {
		return nil, err
	}
	return new(reconciliationv1.SetPriceResponse), s.Store.SetPrice(ctx, finding.ChannelID(req.GetChannelId()), item, from, money.Of(req.GetPrice()))
}
