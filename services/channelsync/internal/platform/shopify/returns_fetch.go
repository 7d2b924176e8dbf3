package shopify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	returnsScope = "read_returns"
	// firstRefunds is how many come with their lines, and maxReturns how many returns of an order are read.
	firstRefunds, maxReturns = 5, 100
)

var errNoAnswer = errors.New("the platform's answer lacks what was asked for")

// readReturns asks only about an order that shows a sign of one. Whatever fails here is asked again by TrackReturn.
func (a *Adapter) readReturns(ctx context.Context, o shopifyOrder) (all []order.Return, isAwaited bool) {
	var refunds []refund
	var returns []shopifyReturn
	hasRefunds := len(o.Fulfilments) > 0 && slices.ContainsFunc(o.Lines.Nodes, func(l lineItem) bool { return l.Current < l.Quantity })
	hasReturns := o.ReturnStatus != "" && o.ReturnStatus != "NO_RETURN"
	lacksRefunds := hasRefunds && !a.refunds.try("read refunds", "read_orders", func() (err error) {
		refunds, err = a.refundsOf(ctx, o)
		return err
	})
	lacksReturns := hasReturns && !a.returns.try("read returns", returnsScope, func() (err error) {
		returns, err = a.returnsOf(ctx, o)
		return err
	})
	all = o.returns(refunds, returns)
	for i := range all {
		all[i].MayRepeat = lacksReturns
	}
	isOpen := slices.ContainsFunc(returns, func(r shopifyReturn) bool { return r.Status == "OPEN" })
	return all, isOpen || lacksRefunds || lacksReturns
}

// try runs the query unless it is paused, and reports whether it was answered.
func (q *optional) try(purpose, scope string, query func() error) bool {
	if q.isPaused() {
		return false
	}
	err := query()
	q.ended(err, purpose, scope)
	return err == nil
}

func (a *Adapter) refundsOf(ctx context.Context, o shopifyOrder) ([]refund, error) {
	var found struct {
		Order *struct {
			Refunds []refund `json:"refunds"`
		} `json:"order"`
	}
	err := a.more(ctx, "Refunds", o.globalID(), "", &found)
	isCutShort := err == nil && found.Order != nil && len(found.Order.Refunds) >= firstRefunds
	if isCutShort {
		found.Order = nil
		err = a.more(ctx, "RefundIDs", o.globalID(), "", &found)
	}
	if err != nil || found.Order == nil {
		return nil, cmp.Or(err, errNoAnswer)
	}
	for i := range found.Order.Refunds {
		r := &found.Order.Refunds[i]
		r.Lines.Page.More = r.Lines.Page.More || isCutShort && r.Lines.Nodes == nil
		err = a.completeRefund(ctx, r)
		if err != nil {
			return nil, err
		}
	}
	return found.Order.Refunds, nil
}

func (a *Adapter) completeRefund(ctx context.Context, r *refund) error {
	for r.Lines.Page.More && len(r.Lines.Nodes) <= maxLines {
		var found struct {
			Refund *refund `json:"refund"`
		}
		err := a.more(ctx, "MoreRefunded", r.ID, r.Lines.Page.Cursor, &found)
		if err != nil || found.Refund == nil {
			return cmp.Or(err, errNoAnswer)
		}
		more := found.Refund.Lines
		r.Lines.Page, r.Lines.Nodes = more.Page, append(r.Lines.Nodes, more.Nodes...)
		r.Lines.Page.More = more.Page.More && len(more.Nodes) > 0
	}
	return nil
}

func (a *Adapter) returnsOf(ctx context.Context, o shopifyOrder) (all []shopifyReturn, err error) {
	page := pageInfo{More: true}
	for read := 0; page.More && read < maxReturns; read++ {
		var found struct {
			Order *struct {
				Returns struct {
					Page  pageInfo        `json:"pageInfo"`
					Nodes []shopifyReturn `json:"nodes"`
				} `json:"returns"`
			} `json:"order"`
		}
		err = a.more(ctx, "Returns", o.globalID(), page.Cursor, &found)
		if err != nil || found.Order == nil {
			return nil, cmp.Or(err, errNoAnswer)
		}
		page = found.Order.Returns.Page
		all = append(all, found.Order.Returns.Nodes...)
	}
	for _, r := range all {
		for i, part := range r.Parts.Nodes {
			err = a.completeReturn(ctx, part.ID, &r.Parts.Nodes[i].Lines)
			if err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func (a *Adapter) completeReturn(ctx context.Context, id string, lines *returnedLines) error {
	for lines.Page.More && len(lines.Nodes) <= maxLines {
		var found struct {
			Part struct {
				Lines returnedLines `json:"lineItems"`
			} `json:"reverseFulfillmentOrder"`
		}
		err := a.more(ctx, "MoreReturned", id, lines.Page.Cursor, &found)
		if err != nil || len(found.Part.Lines.Nodes) == 0 {
			return cmp.Or(err, errNoAnswer)
		}
		lines.Page = found.Part.Lines.Page
		lines.Nodes = append(lines.Nodes, found.Part.Lines.Nodes...)
	}
	return nil
}

// TrackReturn reads the order again, since nothing promises that a disposition counts as a change of it.
func (a *Adapter) TrackReturn(ctx context.Context, awaited platform.AwaitedReturn) ([]order.Return, bool, error) {
	s, err := a.Order(ctx, awaited.Order)
	if err != nil || s.Unreadable != nil {
		return nil, !s.Hidden, cmp.Or(err, s.Unreadable)
	}
	return s.Returns, s.AwaitsReturn, cmp.Or(a.refunds.news(), a.returns.news())
}
