package listing

import "time"

// maxUnreadable is how often a slot that is to be zeroed may refuse its read, which takes over an
// hour. By then it is taken to be gone from the platform.
const maxUnreadable = 10

// Care is what Tallyport does with a slot. Its values are stored.
type Care string

const (
	// Managed slots have a Figure. So do Tried ones, which only a dry run has seen.
	Managed Care = "managed"
	Tried   Care = "tried"
	// Zeroing lasts until the platform has been read back at zero. From then on the slot is Left.
	Zeroing Care = "zeroing"
	// Left slots are read, and never written.
	Left Care = "left"
)

// Cause says why a slot is not managed. It is a name of the proto's UnmanagedCause.
type Cause string

const (
	NoMapping      Cause = "unmapped"
	Deletion       Cause = "deleted"
	FormerIDs      Cause = "former_ids"
	FormerLocation Cause = "former_location"
)

// Slot is one quantity on the platform that a listing has, or had. It outlasts the listing's
// Figure there, so that nothing stays on sale unseen. Its JSON form is stored.
type Slot struct {
	IDs      IDs        `json:"ids,omitzero"`
	Location LocationID `json:"location,omitzero"`
	Care     Care       `json:"care"`

	// The rest is for a slot that is not managed, and has not been Since.
	Cause Cause     `json:"cause,omitzero"`
	Since time.Time `json:"since,omitzero"`
	// Shown, Known and Floor are as in a Figure. Written means that the platform has taken a write.
	Shown   int64     `json:"shown,omitzero"`
	Known   bool      `json:"known,omitzero"`
	Floor   int64     `json:"floor,omitzero"`
	Written bool      `json:"written,omitzero"`
	Due     time.Time `json:"due,omitzero"`
	// Failures and Error are of the latest attempts. Refused means that the platform said no.
	Failures int    `json:"failures,omitzero"`
	Error    string `json:"error,omitzero"`
	Refused  bool   `json:"refused,omitzero"`
}

// Unmanaged reports whether the slot has no Figure.
func (s Slot) Unmanaged() bool { return s.Care == Zeroing || s.Care == Left }

// IsDue reports whether the slot should be visited.
func (s Slot) IsDue(now time.Time) bool { return !s.Due.IsZero() && !s.Due.After(now) }

// unreadable is how a listing looks that is gone from the platform.
func (s Slot) unreadable() bool { return s.Refused && !s.Known }

// NeedsWrite is true of a zero that was only read, too: the figure last sent may still go live.
func (s Slot) NeedsWrite() bool {
	return s.Care == Zeroing && !s.unreadable() && (!s.Written || s.Shown > s.Floor)
}

// maySell gives the benefit of the doubt only to what has been taken away and cannot be found.
func (s Slot) maySell() bool {
	if s.Known {
		return s.Shown > 0
	}
	return s.Unmanaged() && (s.Cause == NoMapping || !s.unreadable())
}

// Observe notes what the platform shows, and the least that it would take.
func (s *Slot) Observe(shown, floor int64, now time.Time) {
	s.Shown, s.Known, s.Floor = shown, true, max(0, min(floor, shown))
	s.Due, s.Error, s.Refused = time.Time{}, "", false
	if s.NeedsWrite() {
		return
	}
	s.Failures = 0
	if s.Care == Zeroing && shown > 0 {
		s.Due = nextFloorCheck(s.Since, now)
	} else {
		s.Care = Left
	}
}

// Wrote notes that the platform has taken the slot's Floor.
func (s *Slot) Wrote(now time.Time, readable bool) {
	s.Shown, s.Known, s.Written = s.Floor, true, true
	s.Failures, s.Error, s.Refused = 0, "", false
	switch {
	case !readable:
		s.Care, s.Due = Left, time.Time{}
	case s.Floor > 0:
		s.Due = nextFloorCheck(s.Since, now)
	default:
		s.Due = now.Add(verifyAfter)
	}
}

// Unanswered notes a call that failed through no fault of the slot's.
func (s *Slot) Unanswered(now time.Time, cause string) {
	s.Due, s.Error, s.Refused = now.Add(Backoff(s.Failures, maxFailureWait)), cause, false
	s.Failures++
}

// WriteRefused has the write tried again later.
func (s *Slot) WriteRefused(now time.Time, cause string) {
	s.Due, s.Error, s.Refused = now.Add(RefusalBackoff(s.Failures, maxRefusalWait)), cause, true
	s.Failures++
}

// ReadRefused gives up in the end, since nothing is written that cannot be read.
func (s *Slot) ReadRefused(now time.Time, cause string) {
	s.WriteRefused(now, cause)
	s.Shown, s.Known, s.Floor = 0, false, 0
	if s.Care == Left || s.Failures >= maxUnreadable {
		s.Care, s.Due, s.Failures = Left, time.Time{}, 0
	}
}

// Leave gives up the zero, if one was to be written.
func (s *Slot) Leave() { s.Care, s.Due = Left, time.Time{} }

// Again has the slot read again soon.
func (s *Slot) Again(now time.Time) { s.Due = now.Add(restTime / 4) }
