package country

import "testing"

func TestACountryIsReadByItsCodeOrItsName(t *testing.T) {
	for want, spellings := range map[string][]string{
		"US": {"US", " us ", "USA", "U.S.A.", "ＵＳ", "United States", "UNITED STATES OF AMERICA", "美国", "美國", "美国（US）", "US - United States", "美国 United States"},
		"GB": {"GB", "UK", "United Kingdom", "United Kingdom (UK)", "England", "英国"},
		"DE": {"DEU", "Germany", "Deutschland", "德国"},
		"KR": {"South Korea", "Korea, Republic of", "韩国"},
		"HK": {"Hong Kong", "中国香港"},
		"TR": {"Turkey", "Turkiye"},
		"BA": {"Bosnia and Herzegovina"},
		"VN": {"Viet Nam"},
		"":   {"", "N/A", "--", "EU", "ZZ", "840", "U*", "***", "Europe", "California", "美国(DE)", "Virgin Islands (US)"},
	} {
		for _, text := range spellings {
			got := Read(text)
			if got != want {
				t.Errorf("%q is read as %q, want %q", text, got, want)
			}
		}
	}
}
