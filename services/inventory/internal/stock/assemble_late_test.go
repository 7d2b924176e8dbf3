package stock

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

func TestKittingThatACountHasSeenIsNotBookedAgain(t *testing.T) {
	start := newKitShop("whole", "").Now
	// at dates the work between two commands of a story, which are a minute apart.
	at := func(commands time.Duration) func(*Assemble) {
		return func(c *Assemble) { c.OccurredAt = start.Add(commands*time.Minute + time.Second) }
	}
	counts := func(stock string, more ...Command) (commands []Command) {
		for _, item := range itemsOf(stock) {
			commands = append(commands, Count{Row: RowKey{"east", item.SKU}, Counted: item.Quantity})
		}
		return append(commands, more...)
	}
	packed := story(receives("CUP", "LATE", 4), packs("SET", 2, asLot("K")))
	twoLots := func() []Command { return story(receives("CUP", "SOON", 4), receives("CUP", "LATE", 9)) }
	emptied := Count{Row: RowKey{"east", "CUP"}, Label: label("SOON")}
	for name, c := range map[string]struct {
		stock   string
		story   []Command
		refusal verdict
		want    string
	}{
		"all was counted":         {"CUP*5 LID*2", counts("CUP*1 LID*0 SET*2", packs("SET", 2, at(0))), accepted, "CUP=1, SET=2"},
		"only the kits":           {"CUP*5 LID*2", counts("SET*2", packs("SET", 2, at(0))), accepted, "CUP=1, SET=2"},
		"only a component":        {"CUP*5 LID*2", counts("LID*0", packs("SET", 2, at(0))), accepted, "CUP=1, SET=2"},
		"the rest must be there":  {"CUP*1 LID*2", counts("LID*0", packs("SET", 2, at(0))), "INSUFFICIENT_STOCK", "CUP=1"},
		"work after the count":    {"", counts("CUP*4 LID*2 SET*2", packs("SET", 2, at(3))), accepted, "SET=4"},
		"a count reported later":  {"CUP*4 LID*2", story(packs("SET", 2, at(0)), Count{Row: RowKey{"east", "SET"}, Counted: 2, At: start.Add(time.Minute / 2)}), accepted, "SET=2"},
		"inner kits were counted": {"CARD*1 SET*1", counts("SET*0", packs("BOX", 1, at(0))), accepted, "BOX=1"},
		"counted kits get their lot": {"LID*2", append(story(receives("CUP", "LATE", 9)), counts("CUP*5 SET*2", packs("SET", 2, at(1)))...), accepted,
			"CUP:LATE=5, SET:LATE/=2 until 2027-01-01"},
		"never without it":              {"LID*2", append(story(receives("CUP", "LATE", 5)), counts("CUP*1", packs("SET", 2, at(1)))...), "INVALID_ARGUMENT", "CUP:LATE=1, LID=2"},
		"a count emptied the first lot": {"LID*2", append(twoLots(), emptied, packs("SET", 2, at(2))), "INVALID_ARGUMENT", "CUP:LATE=9, LID=2"},
		"with the lot named": {"LID*2", append(twoLots(), emptied, packs("SET", 2, at(2), fromLot("CUP", "SOON"), asLot("K"))), accepted,
			"CUP:LATE=9, SET:K=2 until " + string(label("SOON").Expiry)},
		"a count of the row emptied it": {"LID*2", append(twoLots(), counts("CUP*9", packs("SET", 2, at(2)))...), "INVALID_ARGUMENT", "CUP:LATE=9, LID=2"},
		"it was the only lot":           {"LID*2", append(story(receives("CUP", "LATE", 4)), counts("CUP*0", packs("SET", 2, at(1)))...), "INVALID_ARGUMENT", "LID=2"},
		"a lot of kits was emptied": {"", story(receives("SET", "A", 2), receives("SET", "B", 2), Count{Row: RowKey{"east", "SET"}, Counted: 2}, packs("SET", -2, at(2))),
			"INVALID_ARGUMENT", "SET:B=2"},
		"inner kits beside loose parts": {"CARD*1 SET*1 CUP*2 LID*1", counts("SET*0", packs("BOX", 1, at(0))), accepted, "BOX=1, CUP=2, LID=1"},
		"each inner kit is used once":   {"CARD*2 SET*1 CUP*2 LID*1", counts("SET*0", packs("BOX", 1, at(0)), packs("BOX", 1, at(0))), accepted, "BOX=2"},
		"inner kits that came later":    {"CARD*1 CUP*2 LID*1", story(receives("SET", "", 3), packs("BOX", 1, at(0))), accepted, "BOX=1, SET=3"},
		"unpacking was counted":         {"SET*2", counts("CUP*4 SET*0", packs("SET", -2, at(0))), accepted, "CUP=4, LID=2"},
		"a lot with none left":          {"LID*2", append(packed, counts("SET*0", packs("SET", -2, asLot("K"), at(2)))...), accepted, "CUP:LATE=4, LID=2"},
		"a mistyped lot":                {"SET*2", counts("SET*0", packs("SET", -2, asLot("X"), at(0))), "INSUFFICIENT_STOCK", ""},
		"in the future":                 {"CUP*2 LID*1", story(packs("SET", 1, at(600))), "INVALID_ARGUMENT", "CUP=2, LID=1"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newKitShop("whole", c.stock)
			last := s.play(t, c.story...)
			if got := s.shelves(); verdictOf(last) != c.refusal || got != c.want {
				t.Errorf("got  %s (%v)\nwant %s (%s)", got, last.Err, c.want, c.refusal)
			}
		})
	}
}

func fromLot(master sku.Master, id lot.ID) func(*Assemble) {
	return func(c *Assemble) { c.ComponentLots = map[sku.Master]lot.ID{master: id} }
}
