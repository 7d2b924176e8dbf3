package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// channels are those that the user may see.
func (v *visit) channels() *panel[[]string] {
	return inScope(v, call(v, v.Inventory.ListChannels, &inv.ListChannelsRequest{PageSize: maxChannels}), func(all *inv.ListChannelsResponse) []string {
		return each(all.GetChannels(), (*inv.Channel).GetId)
	})
}

// inScope takes channels from a list, unless the user's token names them and so may not list them.
func inScope[T any](v *visit, listed *panel[T], ids func(T) []string) *panel[[]string] {
	if own := v.scope(access.ByChannel); own != nil {
		return start(v, func(p *panel[[]string]) { p.data = own })
	}
	return then(v, listed, func(all T) ([]string, *problem) { return ids(all), nil })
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

func each[T, V any](items []T, pick func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = pick(item)
	}
	return values
}
