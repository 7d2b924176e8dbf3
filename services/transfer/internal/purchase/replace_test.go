package purchase

import (
	"fmt"
	"strings"
	"testing"
)

func correction(of RequestID, items ...Item) Command {
	return Command{Step: Receive, Items: items, Replaces: of}
}

// follow takes steps on an order of 300 mugs, a day apart and with the request ids r1, r2 and so on.
func follow(t *testing.T, commands ...Command) (plan Plan, err error) {
	t.Helper()
	plan, _ = take(t, Order{}, ordering(mugs(300)))
	var timeline []Entry
	for i, c := range commands {
		r := Request{ID: RequestID(fmt.Sprint("r", i+1)), Command: c}
		if c.Replaces != "" {
			r, err = r.WithReplaced(timeline)
		}
		if err != nil {
			return plan, err
		}
		plan, err = plan.Next.Decide(r, now.AddDate(0, 0, i))
		timeline = append(timeline, plan.Entry)
	}
	return plan, err
}

func TestACorrectionBooksTheDifferenceAtTheReceiptsTime(t *testing.T) {
	for name, c := range map[string]struct {
		steps        []Command
		moves, order string
	}{
		"too many":        {[]Command{receipt(mugs(200)), correction("r1", mugs(20))}, "free>outside 180 MUG, outside>on_order 180 MUG", "open, MUG 300 20 0 280 0 0"},
		"far too many":    {[]Command{receipt(mugs(2950)), correction("r1", mugs(295))}, "free>outside 2655 MUG, outside>on_order 5 MUG", "open, MUG 300 295 0 5 0 0"},
		"too few":         {[]Command{receipt(mugs(20)), correction("r1", mugs(200))}, "on_order>free 180 MUG", "open, MUG 300 200 0 100 0 0"},
		"none came":       {[]Command{receipt(cups(5)), correction("r1")}, "free>outside 5 CUP", "open, MUG 300 0 0 300 0 0"},
		"closed since":    {[]Command{receipt(mugs(200)), closing, correction("r1", mugs(20))}, "free>outside 180 MUG", "closed, MUG 300 20 0 0 0 280"},
		"corrected twice": {[]Command{receipt(mugs(200)), correction("r1", mugs(20)), correction("r1", mugs(21))}, "on_order>free 1 MUG", "open, MUG 300 21 0 279 0 0"},
		"by two people":   {[]Command{receipt(mugs(200)), correction("r1", mugs(20)), correction("r1", mugs(20))}, "", "open, MUG 300 20 0 280 0 0"},
		"another lot": {
			[]Command{receipt(mugs(10).of("A")), correction("r1", mugs(10).of("B"))},
			"on_order>free 10 MUG/B, free>outside 10 MUG/A, outside>on_order 10 MUG", "open, MUG 300 10 0 290 0 0",
		},
		"not damaged": {
			[]Command{receipt(mugs(10).broken(4)), correction("r1", mugs(10))},
			"on_order>free 4 MUG, damaged>outside 4 MUG, outside>on_order 4 MUG", "open, MUG 300 10 0 290 0 0",
		},
	} {
		plan, err := follow(t, c.steps...)
		if err != nil || movesOf(plan) != c.moves || figures(plan.Next) != c.order || !plan.Request.Command.OccurredAt.Equal(now) {
			t.Errorf("%s: got %q and %q at %v, error %v", name, movesOf(plan), figures(plan.Next), plan.Request.Command.OccurredAt, err)
		}
	}
}

func TestACorrectionNamesAReceipt(t *testing.T) {
	for want, steps := range map[string][]Command{
		`receipt "r1"`:           {amendment(mugs(5)), correction("r1")},
		`name its receipt, "r1"`: {receipt(mugs(5)), correction("r1"), correction("r2")},
		"keeps its time":         {receipt(mugs(5)), {Step: Receive, Replaces: "r1", OccurredAt: now}},
		"lines: are needed":      {receipt()},
	} {
		_, err := follow(t, steps...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
