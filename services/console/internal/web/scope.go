package web

import (
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// maxChannels bounds the pages that make a call for each channel.
const maxChannels = 100

// channels are those that the user may see.
func (v *visit) channels() *panel[[]string] {
	return inScope(v, v.Inventory.ListChannels, &inventoryv1.ListChannelsRequest{PageSize: maxChannels}, func(all *inventoryv1.ListChannelsResponse) []string {
		return each(all.GetChannels(), (*inventoryv1.Channel).GetId)
	})
}

// inScope lists channels, unless the user's token names them: it may see no others.
func inScope[Q, R proto.Message](v *visit, do method[Q, R], request Q, ids func(R) []string) *panel[[]string] {
	if own := v.scope(access.ByChannel); own != nil {
		return start(v, func(p *panel[[]string]) { p.data = own })
	}
	return then(v, call(v, do, request), func(all R) ([]string, *problem) { return ids(all), nil })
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
