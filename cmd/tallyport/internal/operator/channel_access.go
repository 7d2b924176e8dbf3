package operator

import (
	"fmt"
	"io"
	"strings"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
)

var expiryKinds = enum.Map[string, channelsyncv1.ExpiryKind]()

// DescribeExpiry says when something of a channel's runs out and, if that is soon, what to do.
func DescribeExpiry(channel string, e *channelsyncv1.Expiry) string {
	ends, verb := e.GetExpireTime().AsTime(), "expires"
	if ends.Before(time.Now()) {
		verb = "expired"
	}
	text := fmt.Sprintf("The %s of %s %s on %s", spaced(expiryKinds.Name(e.GetKind())), channel, verb, ends.UTC().Format(time.DateOnly))
	if e.GetEstimated() {
		text += " at the latest"
	}
	if e.GetEstimated() && e.GetKind() == channelsyncv1.ExpiryKind_EXPIRY_KIND_SECRET {
		text += " (--secret-expires gives the real date)"
	}
	if e.GetSoon() {
		return "Warning: " + text + ". " + e.GetAdvice()
	}
	return text + "."
}

// DescribeMissing names a scope that a channel's app lacks.
func DescribeMissing(channel string, scope *channelsyncv1.MissingScope) string {
	text := fmt.Sprintf("The app of %s lacks %s, which is for %s.", channel, scope.GetName(), scope.GetPurpose())
	if scope.GetRequired() {
		return "Warning: " + text
	}
	return text
}

// printAccess says, below the table, what a channel's access lacks or is about to.
func printAccess(out io.Writer, status *channelsyncv1.ChannelStatus) {
	var notes []string
	for _, expiry := range status.GetExpiries() {
		if expiry.GetSoon() {
			notes = append(notes, DescribeExpiry(status.GetChannelId(), expiry))
		}
	}
	for _, scope := range status.GetMissingScopes() {
		notes = append(notes, DescribeMissing(status.GetChannelId(), scope))
	}
	if cause := status.GetAccessCheckError(); cause != "" {
		notes = append(notes, fmt.Sprintf("The authorisation of %s cannot be checked: %s", status.GetChannelId(), cause))
	}
	if len(notes) > 0 {
		fmt.Fprintf(out, "\n%s\n", strings.Join(notes, "\n"))
	}
}
