package access

import "context"

type hiddenCostsKey struct{}

// HideCosts returns a context for a call by a role that may not learn what the seller pays for
// goods. A warehouse is often another company. For any other role it returns ctx.
func HideCosts(ctx context.Context, role Role) context.Context {
	if role != Warehouse {
		return ctx
	}
	return context.WithValue(ctx, hiddenCostsKey{}, true)
}

// SeesCosts reports whether the caller may learn what the seller pays for goods.
func SeesCosts(ctx context.Context) bool { return ctx.Value(hiddenCostsKey{}) == nil }
