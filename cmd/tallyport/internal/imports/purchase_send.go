package imports

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// summaries are those of a file's orders or deliveries.
type summaries[S fmt.Stringer] []S

func (all summaries[S]) String() string {
	lines := make([]string, len(all))
	for i, s := range all {
		lines[i] = s.String()
	}
	return strings.Join(lines, "\n")
}

// sendEach goes on past a refusal, which concerns one order, and prints what was done.
func sendEach[T any, S fmt.Stringer](o Options, r *report, items []T, send func(T) (S, error)) error {
	var done summaries[S]
	var failures []error
	for _, item := range items {
		summary, err := send(item)
		if err == nil {
			done = append(done, summary)
			continue
		}
		failures = append(failures, errors.New(operator.Explain(err)))
		if errors.Is(err, errUndecided) {
			break
		}
	}
	if len(done) > 0 {
		failures = append(failures, o.summarise(r, done))
	}
	return errors.Join(failures...)
}

var errUndecided = errors.New("run this again, which repeats nothing")

// about words an error with the order that it concerns.
func about(id string, err error) error {
	_, ofCall := status.FromError(err)
	if ofCall && client.Undecided(err) {
		return fmt.Errorf("purchase order %s: %s; %w", id, operator.Explain(err), errUndecided)
	}
	return fmt.Errorf("purchase order %s: %s", id, operator.Explain(err))
}

// checkWarehouse refuses a file or a flag that names another warehouse than the order's.
func checkWarehouse(order *transferv1.PurchaseOrder, named string) error {
	if named == "" || named == order.GetWarehouseId() {
		return nil
	}
	return fmt.Errorf("purchase order %s is for the warehouse %s, and not %q: if that is another name for it, pass --warehouse %[2]s",
		order.GetId(), order.GetWarehouseId(), named)
}
