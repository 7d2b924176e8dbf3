package store

import (
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// keyColumns are the parameters of each statement that takes a list of orders.
type keyColumns = struct{ ChannelIDs, OrderIDs []string }

func columnsOf(keys []finding.OrderKey) keyColumns {
	return keyColumns{
		ChannelIDs: postgres.Column(keys, func(k *finding.OrderKey) string { return string(k.Channel) }),
		OrderIDs:   postgres.Column(keys, func(k *finding.OrderKey) string { return string(k.Order) }),
	}
}

func subjectsOf(keys []finding.OrderKey) []string {
	return postgres.Column(keys, (*finding.OrderKey).Subject)
}

// keyOf takes an order's ids from a row, where those read out of JSON are plain strings.
func keyOf[C, O ~string](channel C, id O) finding.OrderKey {
	return finding.OrderKey{Channel: finding.ChannelID(channel), Order: finding.OrderID(id)}
}
