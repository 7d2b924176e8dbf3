package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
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
		Retired: s.Retired, Watermark: stamp.Proto(s.Watermark), HeardTime: stamp.Proto(s.Heard), Etag: s.Revision.Etag(),
	}
}

func (s *Server) SetSource(ctx context.Context, req *reconciliationv1.SetSourceRequest) (*reconciliationv1.SetSourceResponse, error) {
	var fields apierr.Fields
	update := req.GetSource()
	fields.Currency(update.GetDefaultCurrency(), "source.default_currency")
	edit, err := mask.Read("source", update, req.GetUpdateMask(), "id")
	if err := cmp.Or(err, fields.Err()); err != nil {
		return nil, err
	}
	source, err := s.Store.EditSource(ctx, order.SourceID(update.GetId()), update.GetEtag(), func(current store.Source) (store.SourceSettings, error) {
		merged, err := edit.Apply(sourceMessage(current))
		// PostgreSQL keeps microseconds, and a retry must find what it sent.
		silence := cmp.Or(merged.GetSilentAfter().AsDuration().Truncate(time.Microsecond), defaultSilence)
		return store.SourceSettings{
			Channel: finding.ChannelID(merged.GetDefaultChannelId()), Currency: merged.GetDefaultCurrency(), SilentAfter: silence, Retired: merged.GetRetired(),
		}, err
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
