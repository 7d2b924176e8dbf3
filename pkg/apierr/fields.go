package apierr

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Fields normalises a request's fields and keeps the first fault, so that a conversion reads
// straight through and checks Err once.
type Fields struct {
	err error
}

// Err returns the first fault.
func (f *Fields) Err() error { return f.err }

// Fail records a fault, unless one came before.
func (f *Fields) Fail(field, format string, args ...any) {
	if f.err == nil {
		f.err = Invalid(field, format, args...)
	}
}

// Master reads a master SKU. The field's name may have a %d for each index.
func (f *Fields) Master(text, field string, indexes ...int) sku.Master {
	master, err := sku.ParseMaster(text)
	f.check(err, field, indexes)
	return master
}

// OptionalMaster reads a master SKU that may be left out.
func (f *Fields) OptionalMaster(text, field string) sku.Master {
	if text == "" {
		return ""
	}
	return f.Master(text, field)
}

// Listing reads a listing SKU. The field's name may have a %d for each index.
func (f *Fields) Listing(text, field string, indexes ...int) sku.Listing {
	listing, err := sku.ParseListing(text)
	f.check(err, field, indexes)
	return listing
}

// Lot reads a lot number that may be left out. The field's name may have a %d for each index.
func (f *Fields) Lot(text, field string, indexes ...int) lot.ID {
	id, err := lot.Parse(text)
	f.check(err, field, indexes)
	return id
}

// Date reads a day that may be left out. The field's name may have a %d for each index.
func (f *Fields) Date(text, field string, indexes ...int) lot.Date {
	date, err := lot.ParseDate(text)
	f.check(err, field, indexes)
	return date
}

// Labelled is a message with the fields lot and expiry_date.
type Labelled interface {
	GetLot() string
	GetExpiryDate() string
}

// Label reads a message's lot and expiry date. path leads to the message, as in "lines[%d].", or is empty.
func (f *Fields) Label(message Labelled, path string, indexes ...int) lot.Label {
	if message.GetLot() == "" && message.GetExpiryDate() == "" {
		return lot.Label{}
	}
	id := f.Lot(message.GetLot(), path+"lot", indexes...)
	expiry := f.Date(message.GetExpiryDate(), path+"expiry_date", indexes...)
	return lot.NewLabel(id, expiry)
}

// GTIN reads a barcode number that may be left out.
func (f *Fields) GTIN(text, field string) sku.GTIN {
	gtin, err := sku.ParseGTIN(text)
	f.check(err, field, nil)
	return gtin
}

// Country reads a country code.
func (f *Fields) Country(code, field string) string {
	f.check(country.Check(code), field, nil)
	return code
}

// OptionalCountry reads a country code that may be left out.
func (f *Fields) OptionalCountry(code, field string) string {
	if code == "" {
		return ""
	}
	return f.Country(code, field)
}

// Currency checks a currency code that a person typed, and that may be left out. The field's name
// may have a %d for each index.
func (f *Fields) Currency(code, field string, indexes ...int) {
	if code != "" {
		f.check(money.CheckCurrency(code), field, indexes)
	}
}

// Time reads a timestamp to the microsecond that PostgreSQL keeps. Left out, it is the zero time.
func (f *Fields) Time(stamp *timestamppb.Timestamp, field string) time.Time {
	if stamp == nil {
		return time.Time{}
	}
	if !stamp.IsValid() || stamp.GetSeconds() <= 0 {
		f.Fail(field, "must be a time between 1970 and 9999")
	}
	return stamp.AsTime().Truncate(time.Microsecond)
}

func (f *Fields) check(err error, field string, indexes []int) {
	if err == nil {
		return
	}
	args := make([]any, len(indexes))
	for i, index := range indexes {
		args[i] = index
	}
	f.Fail(fmt.Sprintf(field, args...), "%v", err)
}
