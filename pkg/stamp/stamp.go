// Package stamp handles optional times: the zero time is an unset timestamp.
package stamp

import (
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"
)

// MaxSkew is how far a caller's clock may run ahead of the database's.
const MaxSkew = 5 * time.Minute

// Proto is nil for the zero time.
func Proto(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}

// Time is the zero time for nil.
func Time(stamp *timestamppb.Timestamp) time.Time {
	if stamp == nil {
		return time.Time{}
	}
	return stamp.AsTime()
}

// Latest returns the latest of one or more times.
func Latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
