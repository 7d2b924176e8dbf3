package transfer

import (
	"strings"
	"testing"
)

func FuzzAContainerNumberHasOneCheckDigit(f *testing.F) {
	for _, text := range []string{"CSQU3054383", "csqu 305438-3", "CSQU305438", "CſQU3054383", "CSQU3054383\n"} {
		f.Add(text)
	}
	passes := func(number string) bool {
		return checkContainers([]Container{{Number: number, Seal: "1"}}, true) == nil
	}
	f.Fuzz(func(t *testing.T, text string) {
		number := Compact(text)
		if !containerForm.MatchString(number) {
			if passes(number) {
				t.Fatalf("%q passes", number)
			}
			return
		}
		// ISO 6346, by arithmetic where the rules use a table.
		sum := 0
		for i, c := range number[:10] {
			value := int(c - '0')
			if c >= 'A' {
				value = int(c-'A') + 10
				value += (value - 1) / 10
			}
			sum += value << i
		}
		for digit := range 10 {
			if candidate := number[:10] + string(rune('0'+digit)); passes(candidate) != (digit == sum%11%10) {
				t.Fatalf("%s is misjudged", candidate)
			}
		}
	})
}

func FuzzAWaybillHasOneCheckDigit(f *testing.F) {
	for _, text := range []string{"176-12345675", "176 1234 5675", "17612345676", "176-1234567５", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		digits, remainder := Compact(text), 0
		want := len(digits) == 11 && strings.Trim(digits, "0123456789") == ""
		if want {
			for _, digit := range digits[3:10] {
				remainder = (remainder*10 + int(digit-'0')) % 7
			}
			want = int(digits[10]-'0') == remainder
		}
		if validWaybill(text) != want {
			t.Fatalf("%q is misjudged", text)
		}
	})
}
