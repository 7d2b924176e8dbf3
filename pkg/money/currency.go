package money

import (
	"fmt"
	"slices"
	"strings"
)

// currencies are the codes of ISO 4217, with those withdrawn so lately that statements still have them.
var currencies = strings.Fields(`
	AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF
	CHE CHF CHW CLF CLP CNY COP COU CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
	GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP
	LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN
	PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS
	TMT TND TOP TRY TTD TWD TZS UAH UGX USD USN UYI UYU UYW UZS VED VES VND VUV WST XAD XAF XAG XAU XBA XBB XBC XBD
	XCD XCG XDR XOF XPD XPF XPT XSU XUA YER ZAR ZMW ZWG ZWL`)

// nicknames are what sellers often write for a currency.
var nicknames = map[string]string{"RMB": "CNY", "CNH": "CNY", "YEN": "JPY", "NTD": "TWD", "UKP": "GBP", "STG": "GBP", "NIS": "ILS", "MXP": "MXN", "RUR": "RUB"}

// CheckCurrency refuses a code that is not in ISO 4217. It is for what a person types: a
// marketplace's order is a fact, whatever its currency. Its errors read on after a field's name.
func CheckCurrency(code string) error {
	switch {
	case slices.Contains(currencies, code):
		return nil
	case nicknames[code] != "":
		return fmt.Errorf("%q is not an ISO 4217 currency code: that currency is %s", code, nicknames[code])
	default:
		return fmt.Errorf("%.20q is not an ISO 4217 currency code, such as USD or CNY", code)
	}
}
