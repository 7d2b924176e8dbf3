package amazon

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// maxRateWait is the longest that callAside waits for its turn. Some operations refill once a minute.
const maxRateWait = 2 * time.Second

// callAside is call for an operation that figures and orders do without. A role that the app lacks
// is platform.Denied, and a long wait for the operation's rate is platform.Throttled.
func (a *Adapter) callAside(ctx context.Context, limiter *rate.Limiter, request platform.Request, into any) error {
	wait := time.Duration((1 - limiter.Tokens()) / float64(limiter.Limit()) * float64(time.Second))
	if wait > maxRateWait {
		return &platform.Throttled{Wait: wait}
	}
	return a.session.Call(ctx, a.refresh, func(c platform.Credentials) error {
		err := a.send(ctx, limiter, c, request, into)
		if !errors.Is(err, platform.ErrToken) {
			return err
		}
		// Amazon answers 403 Unauthorized to both. Only its words tell a bad token from a missing role.
		cause := strings.TrimPrefix(err.Error(), platform.ErrToken.Error()+": ")
		if strings.Contains(strings.ToLower(cause), "token") {
			return err
		}
		return &platform.Denied{Cause: cause}
	})
}

// needsRole names the role that a denied call wants, as Seller Central has it.
func needsRole(role string, err error) error {
	denied, isDenied := errors.AsType[*platform.Denied](err)
	if isDenied {
		return &platform.Denied{Scope: "the role " + role, Cause: denied.Cause}
	}
	return err
}
