package connection

import "testing"

func TestAShopHasOneChannel(t *testing.T) {
	for name, c := range map[string]struct {
		first, second Platform
		refused       bool
	}{
		"Shopify, by another app":   {Shopify{ClientID: "a", BaseURL: "https://tea.myshopify.com"}, Shopify{ClientID: "b", BaseURL: "https://Tea.myshopify.com"}, true},
		"two Shopify shops":         {Shopify{BaseURL: "https://tea.myshopify.com"}, Shopify{BaseURL: "https://kopi.myshopify.com"}, false},
		"Shopee, from another host": {Shopee{ShopID: 1, BaseURL: ShopeeURL}, Shopee{ShopID: 1, BaseURL: ShopeeChinaURL}, true},
		"Shopee's sandbox":          {Shopee{ShopID: 1, BaseURL: ShopeeURL}, Shopee{ShopID: 1, BaseURL: "https://sandbox.example"}, false},
		"two Shopee shops":          {Shopee{ShopID: 1}, Shopee{ShopID: 2}, false},
		"TikTok Shop, by cipher":    {TikTokShop{ShopCipher: "c"}, TikTokShop{ShopID: "1", ShopCipher: "c"}, true},
		"TikTok Shop, by id":        {TikTokShop{ShopID: "1", ShopCipher: "c"}, TikTokShop{ShopID: "1", ShopCipher: "d"}, true},
		"two yet to be looked up":   {TikTokShop{}, TikTokShop{}, false},
		"an own shop's receiver":    {OwnShop{URL: "https://a.example"}, OwnShop{URL: "https://a.example"}, false},
	} {
		first, second := Settings{Channel: "first", Platform: c.first}, Settings{Channel: "second", Platform: c.second}
		if err := CheckAlone(second, []Settings{first}); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
		if err := CheckAlone(second, []Settings{first, second}); err != nil {
			t.Errorf("%s: a connection that exists cannot be edited: %v", name, err)
		}
	}
}
