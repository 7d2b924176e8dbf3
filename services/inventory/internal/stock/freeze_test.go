package stock

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
)

func freezes(owner FreezeOwner, reason string) Freeze {
	return Freeze{Order: theOrder, Frozen: true, Owner: owner, Reason: reason}
}

func lifts(owner FreezeOwner, reason string) Freeze {
	return Freeze{Order: theOrder, Owner: owner, Reason: reason}
}

// standing is the order's state or the refusal, and then its freezes.
func (b *Book) standing(last Result) string {
	r := b.Reservations[theOrder]
	words := []string{string(r.State)}
	if last.Err != nil {
		words[0] = strings.TrimPrefix(apierr.ReasonOf(last.Err).String(), "ERROR_REASON_")
	}
	for _, f := range r.Freezes {
		words = append(words, fmt.Sprintf("%s:%s", f.Owner, f.Reason))
	}
	return strings.Join(words, " ")
}

func TestEachFreezeHasItsOwner(t *testing.T) {
	type story = []Command
	var (
		oneShort     = counted("east", 1)
		forShortfall = Freeze{Order: theOrder, Frozen: true, OnlyIfShort: true}
		sold, inCart = paid(2, "east"), held(2, "east")
		fraud        = freezes("risk", "fraud")
		expiry       = Expire{theOrder}
		releasesOne  = Release{Order: theOrder, Lines: []PartialLine{from("east", 1)}, OnlyIfShort: true}
	)
	for name, c := range map[string]struct {
		story story
		want  string
	}{
		"a review outlasts the shortfall": {story{sold, oneShort, forShortfall, fraud, counted("east", 2), lifts(ShortfallOwner, ""), ships()}, "RESERVATION_FROZEN risk:fraud"},
		"so does one with no owner":       {story{sold, oneShort, forShortfall, freezes("", "fraud"), lifts(ShortfallOwner, "")}, "confirmed :fraud"},
		"it ships once all are lifted":    {story{sold, fraud, freezes("legal", ""), lifts("legal", ""), lifts("risk", ""), ships()}, "shipped"},
		"no owner lifts no owner's":       {story{sold, oneShort, forShortfall, fraud, lifts("", "fraud")}, "confirmed shortfall: risk:fraud"},
		"an owner lifts only its own":     {story{sold, fraud, freezes("", "fraud"), lifts("legal", "fraud")}, "confirmed risk:fraud :fraud"},
		"an owner has one":                {story{sold, fraud, freezes("risk", "again"), lifts("risk", "")}, "confirmed"},
		"a reason has one":                {story{sold, freezes("", "fraud"), freezes("", "fraud"), lifts("", "cleared")}, "confirmed"},
		"two reasons take two calls":      {story{sold, freezes("", "fraud"), freezes("", "address"), lifts("", "cleared")}, "confirmed :address"},
		"the reason says which":           {story{sold, freezes("", "fraud"), freezes("", "address"), lifts("", "address")}, "confirmed :fraud"},
		"a frozen order covers already":   {story{sold, oneShort, fraud, forShortfall}, "NOT_SHORT risk:fraud"},
		"a review is no leave to release": {story{sold, oneShort, fraud, releasesOne}, "NOT_SHORT risk:fraud"},
		"the rest stays frozen":           {story{sold, oneShort, forShortfall, releasesOne}, "confirmed shortfall:"},
		"a release ends them all":         {story{sold, oneShort, forShortfall, fraud, Release{Order: theOrder, OnlyIfShort: true}}, "released"},
		"a short hold expires":            {story{inCart, oneShort, forShortfall, expiry}, "expired"},
		"one under review does not":       {story{inCart, oneShort, forShortfall, fraud, expiry}, "held shortfall: risk:fraud"},
		"until the review ends":           {story{inCart, oneShort, forShortfall, fraud, lifts("risk", ""), expiry}, "expired"},
		"a late payment finds no stock":   {story{inCart, oneShort, forShortfall, expiry, Confirm{Order: theOrder}}, "RESERVATION_ENDED"},
		"or finds stock and no freeze":    {story{inCart, oneShort, forShortfall, expiry, counted("east", 2), Confirm{Order: theOrder}, ships()}, "shipped"},
		"a lift may come after expiry":    {story{inCart, oneShort, forShortfall, expiry, lifts(ShortfallOwner, "")}, "expired"},
	} {
		b := tenEach()
		got := b.standing(b.play(t, c.story...))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		r := b.Reservations[theOrder]
		wantFrozen := min(int64(len(r.Freezes)), 1) * r.total(reserved)
		if frozen := b.Row(RowKey{"east", "A"}).Frozen; frozen != wantFrozen {
			t.Errorf("%s: %d units are frozen, want %d", name, frozen, wantFrozen)
		}
	}
}

func TestWithNoOwnerACallerLiftsItsOwnFirstAndThenAnothers(t *testing.T) {
	b := tenEach()
	b.play(t, paid(1, ""))
	for _, by := range []caller.ID{"ann", "bo"} {
		b.Apply(Job{Command: freezes("", ""), Caller: by})
	}

	first := b.Apply(Job{Command: lifts("", ""), Caller: "bo"}).Reservation
	second := b.Apply(Job{Command: lifts("", ""), Caller: "cy"}).Reservation

	if len(first.Freezes) != 1 || first.Freezes[0].Caller != "ann" || second.Frozen {
		t.Errorf("the first call leaves %+v, and the second %+v", first.Freezes, second.Freezes)
	}
}

func TestAnOrderHasOnlySoManyFreezes(t *testing.T) {
	story := []Command{paid(1, "")}
	for n := range maxFreezes + 1 {
		story = append(story, freezes("", fmt.Sprint(n)))
	}
	err := tenEach().play(t, story...).Err
	if err == nil || !strings.Contains(err.Error(), "lift one first") {
		t.Errorf("one too many gives %v", err)
	}
}

func TestTheStoredFormOfAFreezeForAShortfallNamesNoOwner(t *testing.T) {
	got, err := json.Marshal(Freeze{Order: OrderKey{"c", "o"}, Frozen: true, Reason: "r", OnlyIfShort: true})
	if string(got) != `{"order":{"channel":"c","order":"o"},"frozen":true,"reason":"r","only_if_short":true}` {
		t.Errorf("got %s (%v)", got, err)
	}
}
