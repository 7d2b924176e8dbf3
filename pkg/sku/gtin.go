package sku

import (
	"errors"
	"strings"
)

// GTIN is a barcode number with a right check digit, or empty.
type GTIN string

// ParseGTIN checks a GTIN-8, -12 (UPC), -13 (EAN) or -14. Its errors read on after a field's name.
func ParseGTIN(text string) (GTIN, error) {
	if text == "" {
		return "", nil
	}
	if n := len(text); (n != 8 && (n < 12 || n > 14)) || strings.Trim(text, "0123456789") != "" {
		return "", errors.New("must be 8, 12, 13 or 14 digits")
	}
	sum := 0
	for i := range len(text) {
		sum += int(text[len(text)-1-i]-'0') * (1 + 2*(i%2))
	}
	if sum%10 != 0 {
		return "", errors.New("has a wrong check digit")
	}
	return GTIN(text), nil
}
