// Package country checks the country codes that people type.
package country

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// assigned are the alpha-2 codes of ISO 3166-1. The language package also takes those that are
// reserved, withdrawn or for private use, such as UK, EU, YU and ZZ.
var assigned = strings.Fields(`
	AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW BY BZ
	CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI FJ FK FM FO
	FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE
	JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO
	MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW
	PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM
	TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE YT ZA ZM ZW`)

// Check refuses anything but an assigned code, and names the one that was probably meant. Its
// errors read on after a field's name.
func Check(code string) error {
	if slices.Contains(assigned, code) {
		return nil
	}
	meant := meantBy(code)
	if slices.Contains(assigned, meant) {
		return fmt.Errorf("%.20q is not an ISO 3166-1 country code: that country is %s", code, meant)
	}
	return fmt.Errorf("%.20q is not an ISO 3166-1 country code, which is two capitals such as US or CN", code)
}

// meantBy knows other spellings: lower case, three letters, former codes and those of the EU.
func meantBy(code string) string {
	if code == "EL" {
		return "GR"
	}
	region, err := language.ParseRegion(code)
	if err != nil {
		return ""
	}
	return region.Canonicalize().String()
}
