package sku

import (
	"slices"
	"sync"
)

// neighbours is how many SKUs on either side of a place in the alphabet are compared in full.
const neighbours = 16

// Speller tells which known master SKU an unknown one may have been meant as.
type Speller struct {
	// One mistake leaves the start or the end of a SKU alone, so what was meant is close by in one
	// of these two orders.
	forwards, backwards []Master
	index               func() spellings
}

// spellings find a known SKU by what a slip, or a variant, has in common with it.
type spellings struct {
	byLook       map[string]Master
	byShortening map[Master]Master
	families     map[string]bool
}

// NewSpeller returns a Speller for the known SKUs.
func NewSpeller(known []Master) *Speller {
	s := &Speller{forwards: slices.Compact(slices.Sorted(slices.Values(known)))}
	for _, m := range s.forwards {
		s.backwards = append(s.backwards, reversed(m))
	}
	slices.Sort(s.backwards)
	s.index = sync.OnceValue(s.spellings) // most files have no unknown SKU
	return s
}

func (s *Speller) spellings() spellings {
	index := spellings{byLook: map[string]Master{}, byShortening: map[Master]Master{}, families: map[string]bool{}}
	for _, m := range s.forwards {
		for _, look := range looks(m) {
			index.byLook[look] = m
		}
		for _, shorter := range shortenings(m) {
			index.byShortening[shorter] = m
		}
		index.families[family(m)] = true
	}
	return index
}

// Knows reports whether m is one of the known SKUs.
func (s *Speller) Knows(m Master) bool {
	_, found := slices.BinarySearch(s.forwards, m)
	return found
}

// SlipFor returns the known SKU that an unknown one is evidently a mistyping of, or nothing.
func (s *Speller) SlipFor(typed Master) Master {
	index := s.index()
	for _, look := range looks(typed) {
		if meant := index.byLook[look]; meant != "" {
			return meant
		}
	}
	for _, meant := range slices.Concat(swaps(typed), shortenings(typed)) {
		if s.Knows(meant) {
			return meant
		}
	}
	return index.byShortening[typed]
}

// IsVariant reports whether a SKU differs from a known one only in a closing number or size.
func (s *Speller) IsVariant(typed Master) bool {
	return family(typed) != "" && s.index().families[family(typed)]
}

// Nearest returns the known SKU that is most like an unknown one, or nothing if none is much like it.
func (s *Speller) Nearest(typed Master) Master {
	nearest := s.SlipFor(typed)
	if nearest != "" {
		return nearest
	}
	candidates := slices.Clone(around(s.forwards, typed))
	for _, m := range around(s.backwards, reversed(typed)) {
		candidates = append(candidates, reversed(m))
	}
	least := len([]rune(typed))/2 + 1 // more edits than that make another word
	for _, m := range candidates {
		if edits := distance([]rune(typed), []rune(m)); edits < least {
			nearest, least = m, edits
		}
	}
	return nearest
}

func around(sorted []Master, m Master) []Master {
	at, _ := slices.BinarySearch(sorted, m)
	return sorted[max(0, at-neighbours):min(len(sorted), at+neighbours)]
}

func reversed(m Master) Master {
	runes := []rune(m)
	slices.Reverse(runes)
	return Master(runes)
}

// distance is how many characters must be added, dropped or replaced to make b of a.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			replaced := diagonal
			if a[i] != b[j] {
				replaced++
			}
			diagonal = row[j+1]
			row[j+1] = min(replaced, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
