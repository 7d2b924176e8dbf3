package amazon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// maxSummaryPages ends an answer that goes round in circles. Amazon sends 50 listings a page.
	maxSummaryPages = 20_000
	// A page's token lasts 30 s, so a throttled page is asked for again at once or not at all.
	maxPageAttempts, maxPageWait = 4, 5 * time.Second
)

type fbaRates struct {
	summaries, order *rate.Limiter
}

func newFBARates() fbaRates {
	return fbaRates{summaries: rate.NewLimiter(2, 2), order: rate.NewLimiter(0.5, 30)}
}

type summaryPage struct {
	Payload struct {
		Summaries []summary `json:"inventorySummaries"`
	} `json:"payload"`
	Pagination struct {
		Next string `json:"nextToken"`
	} `json:"pagination"`
}

type summary struct {
	SKU     sku.Listing `json:"sellerSku"`
	FNSKU   string      `json:"fnSku"`
	Total   int64       `json:"totalQuantity"`
	Details *struct {
		Fulfillable int64 `json:"fulfillableQuantity"`
		Shipped     int64 `json:"inboundShippedQuantity"`
		Receiving   int64 `json:"inboundReceivingQuantity"`
		Reserved    struct {
			Total        int64 `json:"totalReservedQuantity"`
			ForOrders    int64 `json:"pendingCustomerOrderQuantity"`
			Transshipped int64 `json:"pendingTransshipmentQuantity"`
			Processing   int64 `json:"fcProcessingQuantity"`
		} `json:"reservedQuantity"`
		Researching struct {
			Total int64 `json:"totalResearchingQuantity"`
		} `json:"researchingQuantity"`
		Unfulfillable struct {
			Total int64 `json:"totalUnfulfillableQuantity"`
		} `json:"unfulfillableQuantity"`
	} `json:"inventoryDetails"`
}

// Holdings fails rather than return a part, since what it lacks would be counted as 0.
func (a *Adapter) Holdings(ctx context.Context, marketplace string) (holdings []fba.Holding, err error) {
	query := url.Values{"details": {"true"}, "granularityType": {"Marketplace"}, "granularityId": {marketplace}, "marketplaceIds": {marketplace}}
	for range maxSummaryPages {
		page, err := a.summaries(ctx, query)
		if err != nil {
			return nil, needsRole(fulfilmentRole, err)
		}
		if page.Payload.Summaries == nil {
			return nil, errors.New("the platform's answer has no list of stock")
		}
		for _, s := range page.Payload.Summaries {
			if s.Details == nil && s.Total > 0 {
				return nil, fmt.Errorf("the platform does not say in what state the %d units of %q are", s.Total, s.SKU)
			}
			holdings = append(holdings, s.holding())
		}
		if page.Pagination.Next == "" {
			return holdings, nil
		}
		query.Set("nextToken", page.Pagination.Next)
	}
	return nil, fmt.Errorf("the platform's list of stock has more than %d pages", maxSummaryPages)
}

func (a *Adapter) summaries(ctx context.Context, query url.Values) (page summaryPage, err error) {
	for range maxPageAttempts {
		err = a.callAside(ctx, a.fba.summaries, platform.Request{Method: http.MethodGet, URL: "/fba/inventory/v1/summaries", Query: query}, &page)
		throttled, isThrottled := errors.AsType[*platform.Throttled](err)
		if !isThrottled || throttled.Wait > maxPageWait {
			break
		}
		throttled.Sleep(ctx)
	}
	return page, err
}

func (s summary) holding() fba.Holding {
	h := fba.Holding{Listing: s.SKU, FNSKU: s.FNSKU}
	if s.Details == nil {
		return h
	}
	d, reserved := s.Details, s.Details.Reserved
	h.Units = fba.Units{
		Fulfillable: d.Fulfillable,
		// Amazon's reports no longer count units between its centres as reserved, so the total may not either.
		Reserved:      max(reserved.Total, reserved.ForOrders+reserved.Transshipped+reserved.Processing),
		Unfulfillable: d.Unfulfillable.Total,
		Researching:   d.Researching.Total,
		Inbound:       d.Shipped + d.Receiving,
	}
	return h
}
