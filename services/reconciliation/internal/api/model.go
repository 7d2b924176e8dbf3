package api

import (
	"cmp"
	"context"
	"fmt"
	"time"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/anomaly"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

func (s *Server) TrainModel(ctx context.Context, req *reconciliationv1.TrainModelRequest) (*reconciliationv1.TrainModelResponse, error) {
	channel := finding.ChannelID(req.GetChannelId())
	if err := s.Watcher.Train(ctx, channel); err != nil {
		return nil, err
	}
	model, err := s.model(ctx, channel)
	return &reconciliationv1.TrainModelResponse{Model: model}, err
}

func (s *Server) GetModel(ctx context.Context, req *reconciliationv1.GetModelRequest) (*reconciliationv1.GetModelResponse, error) {
	model, err := s.model(ctx, finding.ChannelID(req.GetChannelId()))
	return &reconciliationv1.GetModelResponse{Model: model}, err
}

func (s *Server) model(ctx context.Context, channel finding.ChannelID) (*reconciliationv1.Model, error) {
	stored, storedErr := s.Store.Model(ctx, channel)
	minutes, err := s.Store.Measured(ctx, channel)
	model := &reconciliationv1.Model{ChannelId: string(channel), Version: stored.Version, CreateTime: stamp.Proto(stored.CreateTime), Minutes: int32(stored.Model.Minutes)}
	switch {
	case stored.Version > 0:
		model.Status = "it scores each minute"
	case minutes < anomaly.MinMinutes:
		model.Status = fmt.Sprintf("there is too little data: %d of %d minutes; the rules carry on", minutes, anomaly.MinMinutes)
	default:
		model.Status = "there is enough data, and it waits for its training"
	}
	if stored.Model.Threshold > 0 {
		model.Threshold = &stored.Model.Threshold
	}
	return model, cmp.Or(storedErr, err)
}

func (s *Server) ListMinutes(ctx context.Context, req *reconciliationv1.ListMinutesRequest) (*reconciliationv1.ListMinutesResponse, error) {
	p, err := page.Parse[time.Time](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Minutes(ctx, p, finding.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	minutes, next, err := page.Cut(p, listed.Items, func(m store.ScoredMinute) time.Time { return m.Minute.Start }, func(m store.ScoredMinute) *reconciliationv1.Minute {
		message := &reconciliationv1.Minute{StartTime: stamp.Proto(m.Minute.Start), Features: map[string]float64{}, Score: m.Score, ModelVersion: m.ModelVersion}
		for i, value := range m.Minute.Values() {
			message.Features[anomaly.Features[i]] = value
		}
		return message
	})
	return &reconciliationv1.ListMinutesResponse{Minutes: minutes, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
