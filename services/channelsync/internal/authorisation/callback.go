package authorisation

import (
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// BadCallback refuses the address that a browser ended on. It must not be quoted, since it has the code.
func BadCallback(format string, args ...any) error {
	return apierr.Invalid("callback_url", format, args...)
}

// ReadCallback returns the query of such an address, which has a state and is no refusal.
func ReadCallback(address string) (url.Values, error) {
	address, _, _ = strings.Cut(strings.Trim(address, " \t\r\n\"'"), "#")
	_, rawQuery, _ := strings.Cut(address, "?")
	// A platform may add its fields after a second question mark, to a redirect that has the state.
	query, err := url.ParseQuery(strings.ReplaceAll(rawQuery, "?", "&"))
	switch {
	case err != nil || len(query) == 0:
		return nil, BadCallback("must be the whole address that the browser ended on, with all that follows its question mark")
	case query.Get("error") != "":
		return nil, BadCallback("says that access was not given: %.200q", strings.TrimSpace(query.Get("error")+" "+query.Get("error_description")))
	case query.Get("state") == "":
		return nil, BadCallback("has no state: open the link that Tallyport gave, and copy the whole address")
	}
	for name, values := range query {
		if len(values) > 1 {
			return nil, BadCallback("has %.50q more than once", name)
		}
	}
	return query, nil
}

// CodeIn returns the field that a platform puts its code in.
func CodeIn(callback url.Values, field string) (string, error) {
	code := callback.Get(field)
	if code == "" {
		return "", BadCallback("has no %s: it must be the address that the browser ends on after the consent", field)
	}
	return code, nil
}
