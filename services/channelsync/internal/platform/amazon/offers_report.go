package amazon

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
)

const (
	allListingsReport = "GET_MERCHANT_LISTINGS_ALL_DATA"
	// Looks at a report get rarer as it ages. One that is still not made after reportPatience is given up.
	maxReportPause, reportPatience = time.Minute, 3 * time.Hour
)

func (p *offersPass) requestListings(ctx context.Context) (err error) {
	p.cursor.Requested = time.Now()
	p.cursor.Report, err = p.requestReport(ctx, reportRequest{
		Type: allListingsReport, Marketplaces: []string{p.marketplace}, Options: map[string]string{"preferredReportDocumentLocale": "en_US"},
	})
	return err
}

// awaitReport goes back to searching if the report comes to nothing, or cannot be read. One that
// is cancelled may have been asked for too soon, so it does not mean that there are no listings.
func (p *offersPass) awaitReport(ctx context.Context) error {
	var offers []catalogue.Offer
	var unreadable error
	outcome, err := p.readReport(ctx, p.cursor.Report, func(r row) error {
		var offer catalogue.Offer
		offer, unreadable = reportedOffer(r, p.marketplace)
		offers = append(offers, offer)
		return unreadable
	})
	age := time.Since(p.cursor.Requested)
	switch {
	case outcome == reportRead:
		p.page.Offers = offers
		p.nextMarketplace()
	case outcome == reportCancelled, unreadable != nil, isClosed(err), age > reportPatience:
		p.cursor = offersCursor{Marketplace: p.cursor.Marketplace, NoReport: true}
	case err != nil:
		return err
	default:
		p.page.Wait = min(age/4, maxReportPause)
	}
	return nil
}

func reportedOffer(r row, marketplace string) (catalogue.Offer, error) {
	name, err := r.need("seller-sku", "出品者SKU", "卖家 SKU")
	if err != nil {
		return catalogue.Offer{}, err
	}
	channel, err := r.need("fulfillment-channel", "fulfilment-channel", "フルフィルメント・チャンネル", "配送渠道")
	return catalogue.Offer{
		SKU: sku.Listing(name), Marketplace: marketplace, PlatformFulfilled: channelCode(channel).byAmazon(),
		ASIN: r.cell("asin1"), Title: r.cell("item-name", "商品名", "商品名称"), Barcode: r.cell("product-id", "商品ID"),
	}, err
}
