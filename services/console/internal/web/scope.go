package web

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// channelsPerPage is the most that a list call returns.
const channelsPerPage = 1000

// channels are those that the user may see.
func (v *visit) channels() *panel[[]string] {
	page := func(token string) *inventoryv1.ListChannelsRequest {
		return &inventoryv1.ListChannelsRequest{PageSize: channelsPerPage, PageToken: token}
	}
	return inScope(v, v.Inventory.ListChannels, page, func(listed *inventoryv1.ListChannelsResponse) []string {
		return each(listed.GetChannels(), (*inventoryv1.Channel).GetId)
	})
}

// inScope lists every channel, unless the user's token names them: it may see no others.
func inScope[Q proto.Message, R client.Page](v *visit, do func(context.Context, Q, ...grpc.CallOption) (R, error), page func(token string) Q, ids func(R) []string) *panel[[]string] {
	if own := v.scope(access.ByChannel); own != nil {
		return start(v, func(p *panel[[]string]) { p.data = own })
	}
	return start(v, func(p *panel[[]string]) {
		all, err := client.Collect(client.All(func(token string) (R, error) { return do(v.ctx, page(token)) }, ids))
		p.data, p.problem = all, problemOf(page(""), err)
	})
}

func (v *visit) scope(by access.Dimension) []string {
	if v.User == nil {
		return nil
	}
	return v.User.Scope[by]
}

// narrow sets a filter that was left empty to the first id of the user's scope, since a scoped
// token may not list everything. It must come before the page's calls, which read the form.
func (v *visit) narrow(filter string, by access.Dimension) {
	if own := v.scope(by); own != nil && v.Get(filter) == "" {
		v.r.Form.Set(filter, own[0])
	}
}
