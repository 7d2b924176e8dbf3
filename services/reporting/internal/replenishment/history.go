package replenishment

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
)

// Daily is what happened to a shelf on one day.
type Daily struct {
	Day Day
	// Sold is what was ordered that day, and not cancelled since.
	Sold int64
	// Received is what came on sale, and Change by how much the units on sale rose or fell in all.
	Received, Change int64
}

// History has the days on which anything happened, the earliest first.
type History []Daily

// on returns a day's record, which it adds if there is none. The pointer holds until the next call.
func (h *History) on(day Day) *Daily {
	i, found := slices.BinarySearchFunc(*h, day, func(d Daily, day Day) int { return cmp.Compare(d.Day, day) })
	if !found {
		*h = slices.Insert(*h, i, Daily{Day: day})
	}
	return &(*h)[i]
}

// since leaves out the earlier days.
func (h History) since(first Day) History {
	return slices.DeleteFunc(h, func(d Daily) bool { return d.Day < first })
}

// soldBetween includes both days.
func (h History) soldBetween(first, last Day) (sold int64) {
	for _, d := range h {
		if d.Day >= first && d.Day <= last {
			sold += d.Sold
		}
	}
	return sold
}

// Pack returns the stored form: four varints for each day. A report reads millions of days, which JSON is too slow for.
func (h History) Pack() []byte {
	packed := make([]byte, 0, 6*len(h))
	var previous Day
	for _, d := range h {
		for _, number := range [...]int64{int64(d.Day - previous), d.Sold, d.Received, d.Change} {
			packed = binary.AppendVarint(packed, number)
		}
		previous = d.Day
	}
	return packed
}

var errDamagedHistory = errors.New("a shelf's history is damaged: rebuild the reports")

// UnpackHistory reads what Pack wrote.
func UnpackHistory(packed []byte) (History, error) {
	h := make(History, 0, len(packed)/4)
	var day Day
	for len(packed) > 0 {
		var numbers [4]int64
		for i := range numbers {
			number, size := binary.Varint(packed)
			if size <= 0 {
				return nil, errDamagedHistory
			}
			numbers[i], packed = number, packed[size:]
		}
		day += Day(numbers[0])
		h = append(h, Daily{Day: day, Sold: numbers[1], Received: numbers[2], Change: numbers[3]})
	}
	return h, nil
}
