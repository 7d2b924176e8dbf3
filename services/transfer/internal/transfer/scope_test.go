package transfer

import (
	"errors"
	"testing"

	"github.com/tallyport/tallyport/pkg/access"
)

// The destination's request may have been let in while the goods were still on their way to it.
func TestOnlyTheOriginResolvesWhatAReturnLacks(t *testing.T) {
	returned, err := after(t, Create, Dispatch, Recall).try(Command{Step: ConfirmReturn, Counts: []Count{{SKU: "B", Quantity: 100}}})
	if err != nil {
		t.Fatal(err)
	}
	for warehouse, wantRefused := range map[string]bool{"cn": false, "us": true} {
		request := Request{Command: valid(ResolveException), Scope: access.Scope{access.ByWarehouse: {warehouse}}}

		_, err := returned.Next.Decide(request, Facts{Now: now})

		if _, refused := errors.AsType[*access.ScopeError](err); refused != wantRefused || (err != nil) != wantRefused {
			t.Errorf("%s: got %v", warehouse, err)
		}
	}
}
