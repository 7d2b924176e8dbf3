// Package lot gives lot numbers and expiry dates the one form they have at every entry.
package lot

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxBytes is the most that a lot number may have.
const MaxBytes = 128

// ID is a lot number: NFKC and trimmed. It names a lot of one master SKU. Empty is no lot.
type ID string

// Parse normalises text, which may be blank. Its errors read on after a field's name.
func Parse(text string) (ID, error) {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("must be UTF-8 with no control characters")
	}
	id := ID(strings.TrimSpace(norm.NFKC.String(text)))
	if len(id) > MaxBytes {
		return "", fmt.Errorf("must be at most %d bytes", MaxBytes)
	}
	return id, nil
}

// Folded is the same for numbers that differ only in letter case, which name one lot.
func (id ID) Folded() ID { return ID(strings.ToUpper(string(id))) }

// Date is a day, as YYYY-MM-DD, so dates compare as text. Empty is no date.
type Date string

// ParseDate checks text, which may be empty. Its errors read on after a field's name.
func ParseDate(text string) (Date, error) {
	if text == "" {
		return "", nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil || day.Year() < 1970 {
		return "", fmt.Errorf("must be a date from 1970 on, as YYYY-MM-DD, and not %.20q", text)
	}
	return DateOf(day), nil
}

// DateOf is the day that t has in its own time zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

// Label is what a carton says of its lot. Its JSON form is stored.
type Label struct {
	Lot ID `json:"lot,omitzero"`
	// Expiry is the last day on which the goods are good.
	Expiry Date `json:"expiry,omitzero"`
}

// Compare orders labels by lot, then date.
func (l Label) Compare(other Label) int {
	return cmp.Or(cmp.Compare(l.Lot, other.Lot), cmp.Compare(l.Expiry, other.Expiry))
}

// NewLabel names goods that have only an expiry date by that date.
func NewLabel(id ID, expiry Date) Label {
	if id == "" {
		id = ID(expiry)
	}
	return Label{Lot: id, Expiry: expiry}
}
