package shopify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// A field that Shopify fails to resolve is null in its answer, and is named in a list of errors. If it
// may not be null, the nearest parent that may is null in its place, up to the whole answer.

// problems are the errors beside an answer's data.
type problems []problem

// steps is the path of the field, such as orders, nodes, 3, lineItems.
func (p problem) steps() []string {
	var raw []json.RawMessage
	_ = json.Unmarshal(p.Path, &raw) // without one, it is about the whole answer
	steps := make([]string, len(raw))
	for i, step := range raw {
		steps[i] = strings.Trim(string(step), `"`)
	}
	return steps
}

func (p problem) isDenial() bool { return p.Extensions.Code == "ACCESS_DENIED" }

func (p problem) isWithin(fields ...string) bool {
	return slices.ContainsFunc(p.steps(), func(step string) bool { return slices.Contains(fields, step) })
}

func (p problem) deniesAll() bool {
	return p.isDenial() && len(p.steps()) == 1 && p.isWithin("orders", "nodes")
}

// deniesLocation is no fault of an order: without the scope, none has a location.
func (p problem) deniesLocation() bool {
	return p.isDenial() && p.isWithin("location", "retailLocation")
}

func (p problem) Error() string {
	steps := p.steps()
	if len(steps) == 0 {
		return "the platform refused the query: " + p.Message
	}
	return fmt.Sprintf("Shopify failed to resolve %s: %s", steps[len(steps)-1], p.Message)
}

// flaw is the first problem that an order cannot do without, if there is one.
func (all problems) flaw() error {
	for _, p := range all {
		if !p.isWithin("shippingAddress") && !p.deniesLocation() {
			return p
		}
	}
	return nil
}

// of returns the problems of one element of a list, and those that are of no element.
func (all problems) of(position int, list ...string) problems {
	return slices.DeleteFunc(slices.Clone(all), func(p problem) bool {
		steps := p.steps()
		inList := len(steps) > len(list) && slices.Equal(steps[:len(list)], list)
		return inList && steps[len(list)] != strconv.Itoa(position)
	})
}

// query is call for an answer that may be used in part. It fails for a throttle, and if the app is denied
// orders or stock altogether.
func (a *Adapter) query(ctx context.Context, operation string, variables, into any) (found problems, err error) {
	err = a.post(ctx, operation, variables, func(answer *envelope) error {
		found = answer.Errors
		for _, p := range found {
			if p.Extensions.Code == "THROTTLED" || p.deniesAll() {
				answer.Errors = problems{p}
				return answer.err()
			}
		}
		if len(found) > 0 && len(answer.Data) == 0 {
			return nil
		}
		return json.Unmarshal(answer.Data, into)
	})
	return found, err
}

// about queries one order or parcel. It waits out a throttle, since starting the page of orders again
// would meet the same one.
func (a *Adapter) about(ctx context.Context, operation, id, after string, into any) (problems, error) {
	variables := struct {
		ID    string `json:"id"`
		After string `json:"after,omitzero"`
	}{id, after}
	for {
		found, err := a.query(ctx, operation, variables, into)
		throttled, is := errors.AsType[*platform.Throttled](err)
		if !is {
			return found, err
		}
		throttled.Sleep(ctx)
	}
}

// more is about for a caller that only needs to know if the answer is whole.
func (a *Adapter) more(ctx context.Context, operation, id, after string, into any) error {
	found, err := a.about(ctx, operation, id, after, into)
	return cmp.Or(err, found.flaw())
}
