package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/fit"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/statement"
)

// maxStatementBytes lets any client read a statement back, with its etag.
const maxStatementBytes = fit.DefaultBytes - 1024

func (s *Server) SetStatement(ctx context.Context, req *reconciliationv1.SetStatementRequest) (*reconciliationv1.SetStatementResponse, error) {
	var fields apierr.Fields
	for i, line := range req.GetLines() {
		fields.Currency(line.GetAmount().GetCurrency(), "lines[%d].amount.currency", i)
	}
	update := &reconciliationv1.Statement{
		StatementId: req.GetStatementId(), StartTime: req.GetStartTime(), EndTime: req.GetEndTime(), Lines: req.GetLines(),
		ChannelIds: req.GetChannelIds(), RefundsOnly: req.GetRefundsOnly(),
	}
	edit, err := mask.Read("", update, req.GetUpdateMask(), "statement_id")
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	if err := s.Watcher.CheckChannels(ctx, "channel_ids", req.GetChannelIds()); err != nil {
		return nil, err
	}
	revision, err := s.Store.EditStatement(ctx, req.GetStatementId(), req.GetEtag(), func(current statement.Statement) (statement.Statement, error) {
		merged, err := edit.Apply(statementMessage(current))
		if err != nil {
			return current, err
		}
		size := proto.Size(merged)
		if size > maxStatementBytes {
			return current, apierr.Invalid("lines", "bring the statement to %d bytes, and it may have %d: split it by time or by channel", size, maxStatementBytes)
		}
		return parseStatement(merged)
	})
	if err != nil {
		return nil, err
	}
	err = s.Store.MatchStatements(ctx)
	if err != nil {
		return nil, err
	}
	differences, err := s.Store.Differences(ctx)
	return &reconciliationv1.SetStatementResponse{DifferenceCount: differences, Etag: revision.Etag()}, err
}

func (s *Server) GetStatement(ctx context.Context, req *reconciliationv1.GetStatementRequest) (*reconciliationv1.GetStatementResponse, error) {
	stored, err := s.Store.Statement(ctx, req.GetStatementId())
	return &reconciliationv1.GetStatementResponse{Statement: statementMessage(stored)}, err
}

func parseStatement(message *reconciliationv1.Statement) (statement.Statement, error) {
	var fields apierr.Fields
	scope := statement.Scope{
		ID: message.GetStatementId(), Start: fields.Time(message.GetStartTime(), "start_time"), End: fields.Time(message.GetEndTime(), "end_time"),
		RefundsOnly: message.GetRefundsOnly(),
	}
	if !scope.End.After(scope.Start) {
		fields.Fail("end_time", "must be after start_time")
	}
	for _, id := range message.GetChannelIds() {
		scope.Channels = append(scope.Channels, finding.ChannelID(id))
	}
	slices.Sort(scope.Channels)
	parsed := statement.Statement{Scope: scope}
	for i, m := range message.GetLines() {
		line := statement.Line{OrderKey: orderKey(m), Coupon: m.GetCoupon(), Money: money.Of(m.GetAmount()), PlatformFulfilled: m.GetPlatformFulfilled()}
		switch {
		case line.Amount > money.MaxAmount:
			fields.Fail(fmt.Sprintf("lines[%d].amount", i), "must be at most %d", int64(money.MaxAmount))
		case line.Coupon && scope.RefundsOnly:
			fields.Fail(fmt.Sprintf("lines[%d].coupon", i), "cannot be set with refunds_only")
		case !scope.Covers(line.Channel, line.Coupon):
			fields.Fail(fmt.Sprintf("lines[%d].channel_id", i), "%q is not one of channel_ids", line.Channel)
		}
		parsed.Lines = append(parsed.Lines, line)
	}
	return parsed, fields.Err()
}

func statementMessage(s statement.Statement) *reconciliationv1.Statement {
	message := &reconciliationv1.Statement{
		StatementId: s.ID, StartTime: stamp.Proto(s.Start), EndTime: stamp.Proto(s.End), RefundsOnly: s.RefundsOnly, Etag: s.Revision.Etag(),
	}
	for _, channel := range s.Channels {
		message.ChannelIds = append(message.ChannelIds, string(channel))
	}
	for _, line := range s.Lines {
		message.Lines = append(message.Lines, &reconciliationv1.StatementLine{
			ChannelId: string(line.Channel), OrderId: string(line.Order), Coupon: line.Coupon, Amount: line.Proto(), PlatformFulfilled: line.PlatformFulfilled,
		})
	}
	return message
}
