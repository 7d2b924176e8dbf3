package country

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/unicode/norm"
)

// otherNames are in common use beside those that Unicode's CLDR gives.
var otherNames = map[string]string{
	"AE": "UAE, 阿联酋", "AU": "澳洲", "CH": "Schweiz", "CI": "Ivory Coast", "CN": "Mainland China, China mainland, PRC, 中国大陆",
	"CZ": "Czech Republic, 捷克共和国", "DE": "Deutschland", "ES": "España", "ID": "印尼", "IT": "Italia",
	"GB": "Great Britain, Britain, England, Scotland, Wales, Northern Ireland, 英格兰",
	"HK": "Hong Kong, Hong Kong SAR, 香港, 中国香港, 中國香港", "KR": "Korea, Republic of Korea, Korea Republic of, 韓國",
	"MK": "North Macedonia, 北马其顿", "MM": "Myanmar, Burma", "MO": "Macao, Macau, Macao SAR, 澳门, 澳門, 中国澳门",
	"NL": "The Netherlands, Holland", "RU": "Russian Federation", "SA": "沙特", "SZ": "Eswatini", "TR": "Türkiye",
	"TW": "中国台湾, 中國台灣, 臺灣", "US": "United States of America",
}

var codesByName = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for _, code := range assigned {
		region := language.MustParseRegion(code)
		for _, dictionary := range []*display.Dictionary{display.English, display.SimplifiedChinese, display.TraditionalChinese} {
			codes[foldName(dictionary.Regions().Name(region))] = code
		}
		for name := range strings.SplitSeq(otherNames[code], ",") {
			codes[foldName(name)] = code
		}
	}
	delete(codes, "")
	return codes
})

var (
	letterCode = regexp.MustCompile(`^[A-Z]{2,3}$`)
	// namePart finds each spelling in text such as "美国(US)" or "US - United States".
	namePart = regexp.MustCompile(`\p{Han}+|\p{Latin}[\p{Latin} .]*`)
)

// Read returns the code of a country as a platform or a person writes it: by a code, or by its name
// in English or Chinese. It returns "" for anything else.
func Read(text string) string {
	text = norm.NFKC.String(text)
	code := readOne(text)
	if code != "" {
		return code
	}
	parts := namePart.FindAllString(text, -1)
	if len(parts) < 2 {
		return ""
	}
	code = readOne(parts[0])
	if slices.ContainsFunc(parts[1:], func(part string) bool { return readOne(part) != code }) {
		return ""
	}
	return code
}

func readOne(text string) string {
	code := strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(text), ".", ""))
	if slices.Contains(assigned, code) {
		return code
	}
	if letterCode.MatchString(code) && slices.Contains(assigned, meantBy(code)) {
		return meantBy(code)
	}
	return codesByName()[foldName(text)]
}

// foldName keeps a name's letters, in lower case and without accents.
func foldName(name string) string {
	name = strings.ReplaceAll(norm.NFD.String(name), "&", "and")
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
