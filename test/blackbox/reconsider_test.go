package blackbox

import (
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/pkg/client"
)

func TestACartThatIsPaidWhileFrozenNoLongerGivesWayToAnUnpaidOne(t *testing.T) {
	b := newBooks(t, stock{"MUG": 2})
	ok(t, b.reserve("older", lines{"MUG": 1}))
	ok(t, b.reserve("newer", lines{"MUG": 1}))
	ok(t, b.count("MUG", 1))
	b.awaitActions("newer", "freeze")

	ok(t, b.confirm("newer"))

	b.awaitActions("newer", "freeze, unfreeze")
	b.awaitFrozen("older")
	ok(t, b.ship("newer", nil))
}

func TestTheConsoleAsksForAnAmountInTheOrdersCurrency(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.ingest(b.event(created, "x"))
	ok(t, b.reserve("x", lines{"MUG": 1}, confirmed))
	ok(t, b.count("MUG", 0))
	ticket := b.awaitCompensation("x", "FROZEN")

	user := consoleOf(t, client.Addresses{Inventory: b.node.address, Reconciliation: b.address})
	page := user.await(fmt.Sprint("/tickets/ticket?id=", ticket.GetId()), `name="currency"`)

	contains(t, page.body, `maxlength="3" value="USD"`)
}
