package country

import (
	"strings"
	"testing"
)

func TestOnlyAssignedCodesPassAndOtherSpellingsAreNamed(t *testing.T) {
	for _, code := range []string{"GB", "CN", "HK", "TW", "US", "AD", "ZW"} {
		if err := Check(code); err != nil {
			t.Error(err)
		}
	}
	const unknown = "such as US or CN"
	for code, want := range map[string]string{
		"UK": "is GB", "uk": "is GB", "gb": "is GB", "EL": "is GR", "USA": "is US",
		"": unknown, "EU": unknown, "ZZ": unknown, "XK": unknown, "AC": unknown, "YU": unknown, "UN": unknown, "中国": unknown,
	} {
		if err := Check(code); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", code, err, want)
		}
	}
}
