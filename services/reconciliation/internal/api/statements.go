package api

import (
	"cmp"
	"context"
	"fmt"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

func (s *Server) SetStatement(ctx context.Context, req *reconciliationv1.SetStatementRequest) (*reconciliationv1.SetStatementResponse, error) {
	var fields apierr.Fields
	for i, line := range req.GetLines() {
		fields.Currency(line.GetAmount().GetCurrency(), "lines[%d].amount.currency", i)
	}
	update := &reconciliationv1.Statement{StatementId: req.GetStatementId(), StartTime: req.GetStartTime(), EndTime: req.GetEndTime(), Lines: req.GetLines()}
	edit, err := mask.Read("", update, req.GetUpdateMask(), "statement_id")
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	revision, err := s.Store.EditStatement(ctx, req.GetStatementId(), req.GetEtag(), func(current store.Statement) (store.Statement, error) {
		merged, err := edit.Apply(statementMessage(current))
		if err != nil {
			return current, err
		}
		return parseStatement(merged)
	})
	if err != nil {
		return nil, err
	}
	differences, err := s.Store.MatchStatements(ctx)
	return &reconciliationv1.SetStatementResponse{DifferenceCount: int32(differences), Etag: revision.Etag()}, err
}

func (s *Server) GetStatement(ctx context.Context, req *reconciliationv1.GetStatementRequest) (*reconciliationv1.GetStatementResponse, error) {
	statement, err := s.Store.Statement(ctx, req.GetStatementId())
	return &reconciliationv1.GetStatementResponse{Statement: statementMessage(statement)}, err
}

func parseStatement(message *reconciliationv1.Statement) (store.Statement, error) {
	var fields apierr.Fields
	statement := store.Statement{ID: message.GetStatementId(), Start: fields.Time(message.GetStartTime(), "start_time"), End: fields.Time(message.GetEndTime(), "end_time")}
	if !statement.End.After(statement.Start) {
		fields.Fail("end_time", "must be after start_time")
	}
	for i, line := range message.GetLines() {
		if line.GetAmount().GetAmount() > money.MaxAmount {
			fields.Fail(fmt.Sprintf("lines[%d].amount", i), "must be at most %d", int64(money.MaxAmount))
		}
		statement.Lines = append(statement.Lines, store.StatementLine{OrderKey: orderKey(line), Coupon: line.GetCoupon(), Money: money.Of(line.GetAmount())})
	}
	return statement, fields.Err()
}

func statementMessage(s store.Statement) *reconciliationv1.Statement {
	message := &reconciliationv1.Statement{StatementId: s.ID, StartTime: stamp.Proto(s.Start), EndTime: stamp.Proto(s.End), Etag: s.Revision.Etag()}
	for _, line := range s.Lines {
		message.Lines = append(message.Lines, &reconciliationv1.StatementLine{
			ChannelId: string(line.Channel), OrderId: string(line.Order), Coupon: line.Coupon, Amount: line.Proto(),
		})
	}
	return message
}
