package connection

import (
	"net"
	"net/url"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// CheckAddress checks a URL that secrets will be sent to.
func CheckAddress(fields *apierr.Fields, field, text string) {
	if !isSafe(text) {
		fields.Fail(field, "must be an https URL, or http on loopback, with no user name, query or fragment")
	}
}

// address is such a URL of a connection.
func address(fields *apierr.Fields, field, text string) string {
	CheckAddress(fields, "connection."+field, text)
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
	return u.Scheme == "https" || u.Scheme == "http" && isLocal(u.Hostname())
}

// IsLoopback reports whether a text is a URL that secrets may be sent to, and is on this machine.
func IsLoopback(text string) bool {
	u, err := url.Parse(text)
	return err == nil && isSafe(text) && isLocal(u.Hostname())
}

func isLocal(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
