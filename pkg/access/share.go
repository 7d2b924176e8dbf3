package access

import (
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/pkg/caller"
)

const (
	maxStreamsPerCaller = 32
	// burstSeconds is how many seconds' calls may come at once.
	burstSeconds = 2
)

// defaultRates are calls a second. They stop a runaway loop, and leave honest work alone.
var defaultRates = map[Role]int{Viewer: 500, OrderPlatform: 50_000, Warehouse: 2000, Rider: 20, Operator: 2000, Admin: 2000, Service: 0}

// A caller has one share however many tokens it holds.
type shareKey struct {
	subject caller.ID
	role    Role
}

// share is what one caller may use of one replica.
type share struct {
	// calls is nil where there is no limit.
	calls *rate.Limiter
	// Every replica of every service may present the same token, so their streams are not counted.
	anyStreams bool
	streams    atomic.Int64
	// lastAdmitted is guarded by the guard's lock.
	lastAdmitted time.Time
}

func newShare(role Role, perSecond int) *share {
	s := &share{anyStreams: role == Service}
	if perSecond > 0 {
		s.calls = rate.NewLimiter(rate.Limit(perSecond), burstSeconds*perSecond)
	}
	return s
}

// Call counts a call, or refuses it.
func (s *share) Call() error {
	if s.calls != nil && !s.calls.Allow() {
		return &LimitError{Limit: int(s.calls.Limit()), Of: "calls a second"}
	}
	return nil
}

// Calls counts as many of n calls as the rate allows. The error is that of the rest.
func (s *share) Calls(n int) (counted int, err error) {
	for ; counted < n; counted++ {
		err = s.Call()
		if err != nil {
			break
		}
	}
	return counted, err
}

// Uncount takes back a call that its caller was told to make again.
func (s *share) Uncount() {
	if s.calls != nil {
		s.calls.AllowN(time.Now(), -1)
	}
}

// OpenStream counts a stream until done is called, or refuses it.
func (s *share) OpenStream() (done func(), err error) {
	done = func() { s.streams.Add(-1) }
	if s.streams.Add(1) > maxStreamsPerCaller && !s.anyStreams {
		done()
		return nil, &LimitError{Limit: maxStreamsPerCaller, Of: "streams open"}
	}
	return done, nil
}
