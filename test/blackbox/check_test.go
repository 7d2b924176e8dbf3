package blackbox

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/tallyport/tallyport/pkg/client"
)

// patience only bounds a test that has already failed.
const patience = time.Minute

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is ok for a call that also returns a value: must(call())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		ok(t, err)
		return value
	}
}

func errOf[T any](_ T, err error) error { return err }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// reasonOf is "OK" for nil.
func reasonOf(err error) string {
	if err == nil {
		return "OK"
	}
	return strings.TrimPrefix(client.Reason(err).String(), "ERROR_REASON_")
}

func wantReason(t testing.TB, err error, want string) {
	t.Helper()
	if got := reasonOf(err); got != want {
		t.Fatalf("got %s (%v), want %s", got, err, want)
	}
}

func wantInvalid(t testing.TB, err error, field string) {
	t.Helper()
	wantReason(t, err, "INVALID_ARGUMENT")
	equal(t, "code", status.Code(err), codes.InvalidArgument)
	equal(t, "field", client.Metadata(err)["field"], field)
	contains(t, err.Error(), field)
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	// It asks less and less often, to leave the processor to what it waits for.
	for start := time.Now(); !holds(); time.Sleep(min(5*time.Millisecond+time.Since(start)/4, time.Second/4)) {
		if time.Since(start) > patience {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// atOnce runs n calls together and counts their reasons.
func atOnce(n int, call func(i int) error) map[string]int {
	errs, start := make([]error, n), make(chan struct{})
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			<-start
			errs[i] = call(i)
		})
	}
	close(start)
	calls.Wait()
	reasons := map[string]int{}
	for _, err := range errs {
		reasons[reasonOf(err)]++
	}
	return reasons
}

// later starts a call, and returns a way to wait for its error.
func later(call func() error) func() error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	return sync.OnceValue(func() error { return <-result })
}
