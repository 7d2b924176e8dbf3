package stock

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

func packs(master sku.Master, quantity int64, options ...func(*Assemble)) Assemble {
	recipes := map[sku.Master]KitRecipe{"SET": {Loose: setKit.Recipe}, "BOX": {Loose: boxKit.Recipe, Inner: kit.List{setKit}}}
	c := Assemble{Row: RowKey{"east", master}, Quantity: quantity, Recipe: recipes[master]}
	for _, option := range options {
		option(&c)
	}
	return c
}

func asLot(id lot.ID) func(*Assemble) { return func(c *Assemble) { c.Lot = id } }

func withNoRecipe(c *Assemble) {
	c.Recipe, c.NoRecipe = KitRecipe{}, apierr.Invalid("components", "have changed")
}

func receives(master sku.Master, id lot.ID, delta int64) Adjust {
	return Adjust{Row: RowKey{"east", master}, Delta: delta, Label: label(id)}
}

func blocks(master sku.Master, id lot.ID, blocked bool) BlockLot {
	return BlockLot{NamedLot: NamedLot{master, id}, Blocked: blocked}
}

var digestInName = regexp.MustCompile(`/[0-9A-F]{8}`)

// shelves lists what east has, as "SKU:lot=sellable", with "+blocked" and a kit's "until date".
func (s *kitShop) shelves() string {
	var words []string
	for _, master := range kitSKUs {
		row := s.rows[RowKey{"east", master}]
		for _, id := range append(row.lotIDs(), "") {
			figures, known := row.lot(id), s.Lots[KeyOfLot(master, id)]
			word := fmt.Sprintf("%s=%d", strings.TrimSuffix(fmt.Sprintf("%s:%s", master, id), ":"), figures.Physical)
			if figures.Blocked > 0 {
				word += fmt.Sprint("+", figures.Blocked)
			}
			if known.Contents != nil && known.Expiry != "" {
				word += " until " + string(known.Expiry)
			}
			if figures.onShelf() > 0 {
				words = append(words, digestInName.ReplaceAllString(word, "/"))
			}
		}
	}
	return strings.Join(words, ", ")
}

func TestKitsArePackedAndUnpackedWithTheirLots(t *testing.T) {
	const soon, late = " until 2026-06-20", " until 2027-01-01"
	lots := story(receives("CUP", "SOON", 3), receives("CUP", "LATE", 5))
	oneLot := story(receives("CUP", "LATE", 4), receives("LID", "L1", 2), packs("SET", 2, asLot("K")))
	then := func(first []Command, more ...Command) []Command {
		return append(first[:len(first):len(first)], more...)
	}
	order := newKitShop("whole", "").command
	for name, c := range map[string]struct {
		stock   string
		story   []Command
		refusal verdict
		want    string
	}{
		"packs":                   {"CUP*5 LID*3", story(packs("SET", 2)), accepted, "CUP=1, LID=1, SET=2"},
		"all or nothing":          {"CUP*9 LID*1", story(packs("SET", 2)), "INSUFFICIENT_STOCK", "CUP=9, LID=1"},
		"not from an order":       {"CUP*2 LID*1", story(order("reserve CUP*1"), packs("SET", 1)), "INSUFFICIENT_STOCK", "CUP=2, LID=1"},
		"too many":                {"", story(packs("SET", sku.MaxQuantity)), "INVALID_ARGUMENT", ""},
		"unpacks":                 {"SET*3", story(packs("SET", -2)), accepted, "CUP=4, LID=2, SET=1"},
		"not an order's kit":      {"SET*1", story(order("reserve set*1"), packs("SET", -1)), "INSUFFICIENT_STOCK", "SET=1"},
		"inner kits packed first": {"CARD*2 CUP*4 LID*2 SET*1", story(packs("BOX", 2)), accepted, "BOX=2, CUP=2, LID=1"},
		"back to loose parts":     {"CARD*1 CUP*2 LID*1", story(packs("BOX", 1), packs("BOX", -1)), accepted, "CARD=1, CUP=2, LID=1"},
		"back to an inner kit":    {"CARD*1 SET*1", story(packs("BOX", 1), packs("BOX", -1)), accepted, "CARD=1, SET=1"},
		"invents nothing":         {"SET*1", story(packs("SET", -1, withNoRecipe)), "INVALID_ARGUMENT", "SET=1"},
		"takes the caller's word": {"SET*2", story(packs("SET", -2, func(c *Assemble) { c.Found = itemsOf("CARD*3") })), accepted, "CARD=6"},

		"a lot for each kind": {"LID*4", then(lots, packs("SET", 3)), accepted,
			"CUP:LATE=2, LID=1, SET:LATE+SOON/=1" + soon + ", SET:LATE/=1" + late + ", SET:SOON/=1" + soon},
		"the same kind again":   {"LID*2", story(receives("CUP", "LATE", 4), packs("SET", 1), packs("SET", 1)), accepted, "SET:LATE/=2" + late},
		"the same lots back":    {"LID*4", then(lots, packs("SET", 4), packs("SET", -4, withNoRecipe)), accepted, "CUP:LATE=5, CUP:SOON=3, LID=4"},
		"one name for one kind": {"LID*4", then(lots, packs("SET", 2, asLot("K"))), "INVALID_ARGUMENT", "CUP:LATE=5, CUP:SOON=3, LID=4"},
		"no name of bought kits": {"CUP*2 LID*1", story(receives("SET", "K", 1), packs("SET", 1, asLot("k"))), "INVALID_ARGUMENT",
			"CUP=2, LID=1, SET:K=1"},
		"a named component lot": {"LID*1", then(lots, packs("SET", 1, func(c *Assemble) { c.ComponentLots = map[sku.Master]lot.ID{"CUP": "late"} })), accepted,
			"CUP:LATE=3, CUP:SOON=3, SET:LATE/=1" + late},
		"bought kits pass on their lot": {"", story(receives("SET", "OLD", 1), packs("SET", -1, asLot("OLD"))), accepted, "CUP:OLD=0+2, LID:OLD=0+1"},
		"unless it is recalled":         {"", story(receives("SET", "K", 1), blocks("SET", "K", true), packs("SET", -1, asLot("K"))), "LOT_BLOCKED", "SET:K=0+1"},

		"blocked with a lot inside": {"", then(oneLot, blocks("LID", "l1", true)), accepted, "SET:K=0+2" + late},
		"and unblocked":             {"", then(oneLot, blocks("LID", "L1", true), blocks("LID", "L1", false)), accepted, "SET:K=2" + late},
		"until none inside is":      {"", then(oneLot, blocks("CUP", "LATE", true), blocks("LID", "L1", true), blocks("CUP", "LATE", false)), accepted, "SET:K=0+2" + late},
		"its own block stays":       {"", then(oneLot, blocks("LID", "L1", true), blocks("SET", "K", true), blocks("LID", "L1", false)), accepted, "SET:K=0+2" + late},
		"and gives way to another":  {"", then(oneLot, blocks("SET", "K", true), blocks("LID", "L1", true), blocks("SET", "K", false)), accepted, "SET:K=0+2" + late},
		"not unblocked by itself":   {"", then(oneLot, blocks("LID", "L1", true), blocks("SET", "K", false)), "LOT_BLOCKED", "SET:K=0+2" + late},
		"blocked at any depth":      {"CARD*1", then(oneLot, packs("BOX", 1), blocks("LID", "L1", true)), accepted, "BOX:K/=0+1" + late + ", SET:K=0+1" + late},
		"recalled kits are opened":  {"", then(oneLot, blocks("LID", "L1", true), packs("SET", -2, asLot("K"))), accepted, "CUP:LATE=4, LID:L1=0+2"},
		"a corrected date":          {"", then(oneLot, CorrectExpiry{NamedLot: NamedLot{"CUP", "LATE"}, Expiry: "2026-05-01"}), accepted, "SET:K=0+2 until 2026-05-01"},
		"no date of its own":        {"", then(oneLot, CorrectExpiry{NamedLot: NamedLot{"SET", "K"}, Expiry: "2030-01-01"}), "INVALID_ARGUMENT", "SET:K=2" + late},
		"a date that comes later": {"", then(oneLot,
			Adjust{Row: RowKey{"west", "LID"}, Delta: 1, Label: lot.Label{Lot: "L1", Expiry: "2026-06-20"}}, ReviewKitLot{NamedLot{"SET", "K"}}), accepted, "SET:K=2" + soon},
		"a listing ships with its kit's lot": {"", then(oneLot, order("reserve set*1"),
			Ship{Order: OrderKey{"whole", "o"}, Lines: []PartialLine{{Item: Item{Listing: "set"}, Quantity: 1, Label: label("K")}}}), accepted, "SET:K=1" + late},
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

func TestAnAssemblyIsOneEventAndReplaysWithoutItsRecipe(t *testing.T) {
	s := newKitShop("whole", "CUP*9 LID*9")
	s.TakeRecord()
	first, firstErr := Once("r", packs("SET", 2))
	repeat, repeatErr := Once("r", packs("SET", 2, withNoRecipe))
	if err := errors.Join(firstErr, repeatErr); err != nil {
		t.Fatal(err)
	}

	s.Apply(Job{Command: first})
	again := s.Apply(Job{Command: repeat})

	entries, events := s.TakeRecord()
	if len(entries) != 3 || entries[0].Cause != CauseAssembled || len(events) != 1 || len(events[0].Rows) != 3 {
		t.Errorf("entries %+v and events %+v", entries, events)
	}
	for _, e := range entries {
		if e.Kit != "SET" {
			t.Errorf("the entry of %s names the kit %q", e.SKU, e.Kit)
		}
	}
	if !again.Replayed || again.Row.Physical != 2 || len(again.Components) != 2 {
		t.Errorf("the repeat got %+v", again)
	}
}
