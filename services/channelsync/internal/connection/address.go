package connection

import (
	"net"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// address checks a URL that secrets will be sent to.
func address(fields *apierr.Fields, field, text string) string {
	if !isSafe(text) {
		fields.Fail("connection."+field, "must be an https URL, or http on loopback, with no user name, query or fragment")
	}
	return text
}

// baseAddress is an address that paths are added to.
func baseAddress(fields *apierr.Fields, field, text string) string {
	return strings.TrimRight(address(fields, field, text), "/")
}

func isSafe(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return false
	}
	isLoopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return u.Scheme == "https" || u.Scheme == "http" && isLoopback
}
