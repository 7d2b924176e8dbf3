package follow

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAReaderThatNeverEndsHoldsARebuildUpOnlyForAWhile(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	o.catchUp()
	const stock = "SELECT * FROM reports.stock"
	want := o.rows(stock)
	o.exec("UPDATE postings SET value = value * 2") // which only a rebuild puts right
	o.exec("BEGIN")
	spoilt := o.rows(stock)
	ok(t, o.Rebuild(t.Context()))
	wantError(t, o.await(), "waits for a report or an SQL session")

	o.Follower.mu.Lock()
	o.firstDropTry.at = o.firstDropTry.at.Add(-dropPatience)
	o.Follower.mu.Unlock()
	o.catchUp()

	diff := cmp.Diff(want, o.rows(stock))
	if diff != "" || cmp.Equal(want, spoilt) {
		t.Errorf("the stock was %v, and after the rebuild (-want +got):\n%s", spoilt, diff)
	}
}
