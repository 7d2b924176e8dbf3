package stock

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/lot"
)

func TestAPurchaseOrderTakesBackWhatNeverCame(t *testing.T) {
	outside := Place{"east", Outside}
	back := func(from Bucket, quantity int64, id lot.ID) MoveStock {
		move := carries(Place{"east", from}, outside, quantity, id)
		move.Transfer = PurchaseOrderID("po").AsTransfer()
		return move
	}
	early := back(Free, 3, "SOON")
	early.OccurredAt = minute(2)
	tellLotStories(t, map[string]lotStory{
		"from its lot":               {story(back(Free, 3, "LATE")), "OK, LATE=2, SOON=5"},
		"though orders hold it":      {story(paid(9, ""), back(Free, 3, "LATE")), "OK, LATE=2, SOON=5, short 2"},
		"or it is recalled":          {story(recalls("SOON"), back(Free, 3, "SOON")), "OK, LATE=5, SOON=0/2"},
		"or damaged":                 {story(regrades(3, GradeSellable, GradeDamaged, "SOON"), back(Damaged, 2, "SOON")), "OK, LATE=5, SOON=2/0/0/1"},
		"a count has put it right":   {story(countsLots(7, "LATE", 5, "SOON", 2), early), "OK, LATE=5, SOON=2"},
		"no more than there is":      {story(back(Free, 6, "LATE")), "INSUFFICIENT_STOCK, LATE=5, SOON=5"},
		"or than there is damaged":   {story(back(Damaged, 1, "")), "INSUFFICIENT_STOCK, LATE=5, SOON=5"},
		"a transfer has no such way": {story(carries(Place{"east", Free}, outside, 1, "")), "INVALID_ARGUMENT, LATE=5, SOON=5"},
	})
}
