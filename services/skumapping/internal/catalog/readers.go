package catalog

import (
	"slices"
	"sync"
)

// maxKeptSteps bounds the memory of Readers. It has room for thousands of ordinary channels.
const maxKeptSteps Steps = 200_000

// Readers keeps each channel's rules compiled. Its zero value is ready, and safe for concurrent use.
type Readers struct {
	mu    sync.Mutex
	kept  map[ChannelID]*keptReader
	steps Steps
}

type keptReader struct {
	rules   []Rule
	compile func() (Reader, error)
	// steps is what it has added to those of Readers.
	steps Steps
}

// Of is set.Reader, which it calls once for as long as the channel has these rules. It compares the
// rules themselves, so it is right whichever replica changed them.
func (r *Readers) Of(set RuleSet) (Reader, error) {
	if len(set.Rules) == 0 {
		return Reader{}, nil
	}
	return r.entry(set).compile()
}

func (r *Readers) entry(set RuleSet) *keptReader {
	r.mu.Lock()
	defer r.mu.Unlock()
	kept := r.kept[set.Channel]
	if kept != nil && slices.Equal(kept.rules, set.Rules) {
		return kept
	}
	if r.kept == nil {
		r.kept = map[ChannelID]*keptReader{}
	}
	r.forget(set.Channel)
	kept = &keptReader{rules: set.Rules}
	kept.compile = sync.OnceValues(func() (Reader, error) { // outside the lock, so no other channel waits
		reader, err := set.Reader()
		r.makeRoom(set.Channel, kept, reader.steps)
		return reader, err
	})
	r.kept[set.Channel] = kept
	return kept
}

// makeRoom counts a reader's steps, and forgets other channels' at random until all fit.
func (r *Readers) makeRoom(channel ChannelID, kept *keptReader, steps Steps) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kept[channel] != kept {
		return
	}
	kept.steps = steps
	r.steps += steps
	for other := range r.kept {
		if r.steps <= maxKeptSteps {
			return
		}
		if other != channel {
			r.forget(other)
		}
	}
}

func (r *Readers) forget(channel ChannelID) {
	kept := r.kept[channel]
	if kept != nil {
		r.steps -= kept.steps
		delete(r.kept, channel)
	}
}
