package batch

import (
	"fmt"
	"runtime/debug"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// Commit runs jobs in one transaction. If that fails for a reason of its own, it is halved until
// the job at fault fails alone. That is safe even if it did commit, since every job may be repeated.
func Commit[J any, R Result[R]](jobs []J, transaction func([]J) ([]R, error)) (results []R) {
	err := Recovering(func() (err error) {
		results, err = transaction(jobs)
		return err
	})
	switch {
	case err == nil:
		return results
	case postgres.Unreachable(err):
		return FailAll[R](len(jobs), &apierr.UnavailableError{Server: "PostgreSQL", Cause: err})
	case len(jobs) == 1:
		return FailAll[R](1, err)
	default:
		half := len(jobs) / 2
		return slices.Concat(Commit(jobs[:half], transaction), Commit(jobs[half:], transaction))
	}
}

// Recovering turns a panic into an error: a stage outlives the calls that it serves.
func Recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// Each validates and parses every request of a batch call alone, and submits those that pass together.
func Each[M proto.Message, J any, R Result[R]](requests []M, parse func(M) (job J, weight int, err error), submit func(weight int, jobs []J) []R) []R {
	results := make([]R, len(requests))
	var jobs []J
	var positions []int
	total := 0
	for i, request := range requests {
		if err := apierr.Validate(request); err != nil {
			results[i] = results[i].Failed(err)
		} else if job, weight, err := parse(request); err != nil {
			results[i] = results[i].Failed(err)
		} else {
			jobs, positions, total = append(jobs, job), append(positions, i), total+weight
		}
	}
	if len(jobs) > 0 {
		for i, result := range submit(total, jobs) {
			results[positions[i]] = result
		}
	}
	return results
}
