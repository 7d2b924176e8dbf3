package shopify

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// browse runs a query that figures and orders do without. It returns how long the bucket needs to
// fill again, which is how long to leave it to them.
func (a *Adapter) browse(ctx context.Context, document, operation string, variables, into any) (refill time.Duration, err error) {
	err = a.postFrom(ctx, document, operation, variables, func(answer *envelope) error {
		bucket := answer.Extensions.Cost.Bucket
		if bucket.Rate > 0 {
			refill = time.Duration((bucket.Size - bucket.Available) / bucket.Rate * float64(time.Second))
		}
		if len(answer.Errors) == 0 {
			return json.Unmarshal(answer.Data, into)
		}
		switch cause := answer.Errors[0]; {
		case cause.isDenial():
			return &platform.Denied{Cause: cause.Message}
		case cause.Extensions.Code == "THROTTLED":
			return answer.err()
		case cause.Extensions.Code == "INTERNAL_SERVER_ERROR":
			return cause
		default:
			return platform.Refusal(cause.Error())
		}
	})
	return refill, err
}
