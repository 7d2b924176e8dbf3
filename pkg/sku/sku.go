// Package sku gives master SKUs and listing SKUs the one spelling they have at every entry.
package sku

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxQuantity is the most that one line may name, before and after kits are expanded.
const MaxQuantity = 1_000_000_000

const (
	maxMasterBytes  = 128
	maxListingBytes = 255
)

// Master is a master SKU in canonical form: NFKC, trimmed and upper-cased. Leading zeros count.
type Master string

// Listing is a listing SKU: trimmed, and otherwise as its channel spells it.
type Listing string

// ParseMaster returns the canonical form of text. Its errors read on after a field's name.
func ParseMaster(text string) (Master, error) {
	if err := checkCharacters(text); err != nil {
		return "", err
	}
	// Upper-casing can leave a letter and its accent uncomposed, hence the second pass.
	canonical := strings.TrimSpace(norm.NFKC.String(strings.ToUpper(norm.NFKC.String(text))))
	return Master(canonical), checkLength(canonical, maxMasterBytes)
}

// ParseListing trims text. Its errors read on after a field's name.
func ParseListing(text string) (Listing, error) {
	if err := checkCharacters(text); err != nil {
		return "", err
	}
	trimmed := strings.TrimSpace(text)
	return Listing(trimmed), checkLength(trimmed, maxListingBytes)
}

// Folded is the same for listing SKUs that differ only in letter case.
func (l Listing) Folded() string { return strings.ToLower(strings.ToUpper(string(l))) }

func checkCharacters(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("must be UTF-8")
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("must not contain control characters")
	}
	return nil
}

func checkLength(text string, limit int) error {
	if text == "" {
		return errors.New("must not be empty")
	}
	if len(text) > limit {
		return fmt.Errorf("must be at most %d bytes", limit)
	}
	return nil
}
