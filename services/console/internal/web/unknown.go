package web

import (
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/known"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxUnknownShown is how many unknown SKUs a page names.
const maxUnknownShown = 100

// unknownSKUs are those that listings or kits are made of, and that are neither products nor stocked.
type unknownSKUs struct {
	// Shown has the evident slips first.
	Shown []unknownSKU
	More  int64
}

type unknownSKU struct {
	*skumappingv1.ListUnknownSkusResponse_Use
	Nearest string
}

func (v *visit) unknownSKUs(channel string) *panel[unknownSKUs] {
	return start(v, func(p *panel[unknownSKUs]) { p.data, p.problem = v.findUnknownSKUs(channel) })
}

func (v *visit) findUnknownSKUs(channel string) (unknownSKUs, *problem) {
	request := &skumappingv1.ListUnknownSkusRequest{ChannelId: channel, PageSize: maxChoices}
	uses, err := client.Collect(client.All(func(token string) (*skumappingv1.ListUnknownSkusResponse, error) {
		request.PageToken = token
		return v.SKUMapping.ListUnknownSkus(v.ctx, request)
	}, (*skumappingv1.ListUnknownSkusResponse).GetUses))
	if err != nil || len(uses) == 0 {
		return unknownSKUs{}, problemOf(request, err)
	}
	stocked, err := known.LoadStocked(v.ctx, v.Client, channel, each(uses, usedSKU))
	if err != nil {
		return unknownSKUs{}, problemOf(new(inventoryv1.ListStockRequest), err)
	}
	uses = slices.DeleteFunc(uses, func(use *skumappingv1.ListUnknownSkusResponse_Use) bool { return stocked[usedSKU(use)] })
	if len(uses) == 0 {
		return unknownSKUs{}, nil
	}
	products, err := known.LoadProducts(v.ctx, v.Client)
	if err != nil {
		return unknownSKUs{}, problemOf(request, err)
	}
	return rankUnknown(uses, known.SKUs{Products: products, Stocked: stocked}.Speller()), nil
}

func usedSKU(use *skumappingv1.ListUnknownSkusResponse_Use) sku.Master {
	return sku.Master(use.GetSku())
}

func rankUnknown(uses []*skumappingv1.ListUnknownSkusResponse_Use, speller *sku.Speller) (unknown unknownSKUs) {
	var slips, others []*skumappingv1.ListUnknownSkusResponse_Use
	for _, use := range uses {
		if speller.SlipFor(usedSKU(use)) != "" {
			slips = append(slips, use)
		} else {
			others = append(others, use)
		}
	}
	for _, use := range append(slips, others...) {
		if len(unknown.Shown) == maxUnknownShown {
			unknown.More++
			continue
		}
		unknown.Shown = append(unknown.Shown, unknownSKU{use, string(speller.Nearest(usedSKU(use)))})
	}
	return unknown
}
