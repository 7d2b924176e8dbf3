package api

import (
	"context"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	// MaxReading is how many calls read reservations at once. A large order takes long to read, and a
	// flood of such reads would otherwise have every connection that the writer needs.
	MaxReading = 4
	// maxReadAllocations is about what fits in one answer. Reading more would only cost memory.
	maxReadAllocations = 50_000
)

func (s *Server) readReservation(ctx context.Context, key stock.OrderKey) (*stock.Reservation, error) {
	err := s.Reading.Acquire(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer s.Reading.Release(1)
	return s.Store.Reservation(ctx, key)
}

// readFirstReservations reads those of as many orders as one answer can hold, and says how many that is.
func (s *Server) readFirstReservations(ctx context.Context, keys []stock.OrderKey) (map[stock.OrderKey]*stock.Reservation, int, error) {
	err := s.Reading.Acquire(ctx, 1)
	if err != nil {
		return nil, 0, err
	}
	defer s.Reading.Release(1)
	sizes, err := s.Store.Sizes(ctx, keys)
	if err != nil {
		return nil, 0, err
	}
	count, allocations := 0, 0
	for count < len(keys) && allocations < maxReadAllocations {
		allocations += int(sizes[count])
		count++
	}
	found, err := s.Store.ReservationsOf(ctx, keys[:count])
	return found, count, err
}
