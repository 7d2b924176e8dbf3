package lot

import (
	"strings"
	"testing"
)

func TestLotNumberHasOneForm(t *testing.T) {
	for text, want := range map[string]ID{"": "", "  ": "", " 0042 ": "0042", "Ｌ２４－ａ": "L24-a", "批次　7": "批次 7"} {
		got, err := Parse(text)
		if got != want || err != nil {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"a\tb", "\xff", strings.Repeat("批", 43)} {
		_, err := Parse(text)
		if err == nil {
			t.Errorf("Parse(%q) took it", text)
		}
	}
}

func TestExpiryIsADayOfTheCalendar(t *testing.T) {
	for text, valid := range map[string]bool{
		"": true, "2028-02-29": true, "9999-12-31": true,
		"2027-02-29": false, "2027-2-3": false, "03/04/2027": false, "0027-01-01": false, "2027-01-01T00:00:00Z": false,
	} {
		got, err := ParseDate(text)
		if valid != (err == nil) || valid && got != Date(text) {
			t.Errorf("ParseDate(%q) = %q, %v", text, got, err)
		}
	}
}
