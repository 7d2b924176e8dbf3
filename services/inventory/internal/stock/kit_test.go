package stock

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A SET is 2 CUP and a LID, and a BOX is a SET and a CARD. Listings are in lower case.
var (
	setKit   = kit.Kit{SKU: "SET", Quantity: 1, Recipe: itemsOf("CUP*2 LID*1")}
	boxKit   = kit.Kit{SKU: "BOX", Quantity: 1, Recipe: itemsOf("CARD*1 CUP*2 LID*1"), Inner: itemsOf("SET*1")}
	twoSets  = kit.Kit{SKU: "SET", Quantity: 2, Recipe: setKit.Recipe}
	kitSKUs  = []sku.Master{"BOX", "CARD", "CUP", "LID", "SET"}
	listings = map[sku.Listing]Line{
		"set":     {Recipe: setKit.Recipe, Kits: kit.List{setKit}},
		"pair":    {Recipe: itemsOf("CUP*4 LID*2"), Kits: kit.List{twoSets}},
		"set+lid": {Recipe: itemsOf("CUP*2 LID*2"), Kits: kit.List{setKit}},
		"box":     {Recipe: boxKit.Recipe, Kits: kit.List{boxKit, setKit}},
		"loose":   {Recipe: setKit.Recipe},
		"new-set": {Recipe: itemsOf("CUP*3"), Kits: kit.List{{SKU: "SET", Quantity: 1, Recipe: itemsOf("CUP*3")}}},
	}
)

// kitParts reads words such as "set*2" and "CUP*4@west".
func kitParts(text string) (lines []PartialLine) {
	for word := range strings.FieldsSeq(text) {
		word, warehouse, _ := strings.Cut(word, "@")
		name, figure, _ := strings.Cut(word, "*")
		quantity, _ := strconv.ParseInt(figure, 10, 64)
		line := PartialLine{Item: Item{SKU: sku.Master(name)}, Quantity: quantity, Warehouse: WarehouseID(warehouse)}
		if name == strings.ToLower(name) {
			line.Item = Item{Listing: sku.Listing(name)}
		}
		lines = append(lines, line)
	}
	return lines
}

func itemsOf(text string) (items []sku.Item) {
	for _, line := range kitParts(text) {
		items = append(items, sku.Item{SKU: line.SKU, Quantity: line.Quantity})
	}
	return items
}

func kitLines(text string) (lines Lines) {
	for _, part := range kitParts(text) {
		line := listings[part.Listing]
		line.Item, line.Quantity = part.Item, part.Quantity
		lines = append(lines, line)
	}
	return lines
}

// kitShop is a book with one order in it.
type kitShop struct {
	*Book
	order OrderKey
}

func newKitShop(channel ChannelID, stock string) *kitShop {
	s := &kitShop{Book: twoWarehouses(), order: OrderKey{channel, "o"}}
	for _, id := range warehouses {
		for _, master := range kitSKUs {
			s.PutRow(Row{RowKey: RowKey{id, master}})
		}
	}
	s.put(stock)
	return s
}

func (s *kitShop) put(stock string) {
	for _, line := range kitParts(stock) {
		s.Apply(Job{Command: Adjust{Row: RowKey{cmp.Or(line.Warehouse, "east"), line.SKU}, Delta: line.Quantity, AcceptShortfall: true}})
	}
}

// command reads a step such as "ship set*1". With "!" it is a fact.
func (s *kitShop) command(step string) Command {
	verb, text, _ := strings.Cut(step, " ")
	verb, fact := strings.CutSuffix(verb, "!")
	switch verb {
	case "reserve", "hold", "pre-order":
		c := &Reserve{Order: s.order, Lines: kitLines(text), Confirmed: verb != "hold", PreOrder: verb == "pre-order", AcceptShortfall: fact}
		c.Demand, _ = c.Lines.Demand()
		return c
	case "amend":
		return Amend{Order: s.order, Lines: kitLines(text), SourceVersion: s.Reservations[s.order].SourceVersion + 1, AcceptShortfall: fact}
	case "ship", "total":
		return Ship{Order: s.order, Lines: kitParts(text), Cumulative: verb == "total", AlreadyShipped: fact}
	case "release":
		return Release{Order: s.order, Lines: kitParts(text)}
	case "return":
		return Return{Order: s.order, Good: kitParts(text)}
	case "restocked":
		return ReturnTotals{Order: s.order, Good: kitParts(text), AcceptUnrecorded: fact}
	case "received":
		return ReturnTotals{Order: s.order, Uninspected: kitParts(text), AcceptUnrecorded: fact}
	case "undo":
		return UndoShipment{Order: s.order, Lines: kitParts(text)}
	case "expire":
		s.Now = s.Now.Add(time.Hour)
		return Expire{Order: s.order}
	case "confirm":
		return Confirm{Order: s.order, AcceptShortfall: fact}
	case "relocate":
		return Relocate{Order: s.order, To: WarehouseID(text)}
	default:
		panic("no such step: " + step)
	}
}

// do takes a step with only the rows that the command has asked for, as the store would.
func (s *kitShop) do(step string, scope access.Scope) error {
	if stock, is := strings.CutPrefix(step, "put "); is {
		s.put(stock)
		return nil
	}
	if coming, is := strings.CutPrefix(step, "expect "); is {
		for _, item := range itemsOf(coming) {
			row := s.rows[RowKey{"east", item.SKU}]
			row.Incoming, row.Version = item.Quantity, 1
		}
		return nil
	}
	job := Job{Command: s.command(step), Scope: scope}
	all := s.rows
	defer func() { s.rows = all }()
	s.rows = map[RowKey]*shelf{}
	for _, record := range s.Records(job) {
		if record.IsRow() {
			s.rows[record.Row] = all[record.Row]
		}
	}
	return s.Apply(job).Err
}

// words lists one figure of the order in the form of kitParts, with east left out.
func (s *kitShop) words(of measure) string {
	var words []string
	for _, p := range s.Reservations[s.order].everything(of) {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s*%d@%s", p.SKU, p.quantity, p.Warehouse), "@east"))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestAnOrderTakesAndGivesUpItsKitsInTheFormThatItHasThem(t *testing.T) {
	const mixed, loosely = "SET*2 CUP*10 LID*10", "CUP*2@west LID*1@west"
	for name, c := range map[string]struct {
		channel                ChannelID
		stock, steps           string
		holds, shipped, refuse string
	}{
		"packed first":                               {stock: mixed, steps: "reserve set*3", holds: "CUP*2 LID*1 SET*2"},
		"none packed":                                {stock: "CUP*2 LID*1", steps: "reserve set*1", holds: "CUP*2 LID*1"},
		"a pair may be half packed":                  {stock: "SET*1 CUP*2 LID*1", steps: "reserve pair*1", holds: "CUP*2 LID*1 SET*1"},
		"loose parts stay loose":                     {stock: mixed, steps: "reserve set+lid*1 loose*1", holds: "CUP*2 LID*2 SET*1"},
		"a kit is not opened for its parts":          {stock: "SET*5", steps: "reserve loose*1", refuse: "CUP"},
		"outer, inner, then loose":                   {stock: "BOX*1 SET*1 CARD*9 CUP*9 LID*9", steps: "reserve box*3", holds: "BOX*1 CARD*2 CUP*2 LID*1 SET*1"},
		"the kit in a packed box is spent":           {stock: "BOX*1 " + mixed, steps: "reserve box*1 loose*1", holds: "BOX*1 CUP*2 LID*1"},
		"a kit by its SKU is served first":           {stock: mixed, steps: "reserve set*2 SET*1", holds: "CUP*2 LID*1 SET*2"},
		"a kit by its SKU is never loose":            {stock: mixed, steps: "reserve set*1 SET*3", refuse: "SET"},
		"each warehouse in its own form":             {stock: "SET*1 SET*1@west CUP*2@west LID*1@west", steps: "reserve set*2", holds: "CUP*2@west LID*1@west SET*1@west"},
		"the first warehouse still leads":            {stock: "CUP*2 LID*1 SET*1@west", steps: "reserve set*1", holds: "CUP*2 LID*1"},
		"no split unless allowed":                    {stock: "SET*1 SET*1@west", steps: "reserve set*2", refuse: "SET"},
		"a split":                                    {channel: "split", stock: "SET*1 CUP*2 SET*1@west LID*1@west", steps: "reserve set*3", holds: "CUP*2 LID*1@west SET*1 SET*1@west"},
		"short of a kit that is bought in":           {stock: "SET*1", steps: "reserve! set*3", holds: "SET*3"},
		"short of a kit that is made up":             {stock: "SET*1 CUP*1", steps: "reserve! set*2", holds: "CUP*2 LID*1 SET*1"},
		"a pre-order waits for no more than it must": {stock: "SET*1 CUP*2 LID*1", steps: "expect SET*9; pre-order set*4", holds: "CUP*2 LID*1 SET*3"},
		"a pre-order waits for either form":          {stock: "LID*9", steps: "expect SET*1 CUP*2; pre-order set*2", holds: "CUP*2 LID*1 SET*1"},
		"a pre-order ships what is in":               {stock: "CUP*2 LID*1", steps: "expect SET*9; pre-order set*2; ship set*1", holds: "SET*1", shipped: "CUP*2 LID*1"},
		"a pre-order releases what is not":           {stock: "SET*1 LID*1", steps: "expect CUP*9; pre-order set*2; release set*1", holds: "SET*1"},

		"ships packed first":            {stock: mixed, steps: "reserve set*3; ship set*1", holds: "CUP*2 LID*1 SET*1", shipped: "SET*1"},
		"ships the rest":                {stock: mixed, steps: "reserve set*3; ship set*1; ship set*2", shipped: "CUP*2 LID*1 SET*2"},
		"ships no more":                 {stock: mixed, steps: "reserve set*3; ship set*4", refuse: "CUP"},
		"leaves the kit by SKU":         {stock: "SET*1 CUP*2 LID*1", steps: "reserve set*1 SET*1; ship set*1", holds: "SET*1", shipped: "CUP*2 LID*1"},
		"after the kit by SKU":          {stock: mixed, steps: "reserve set*1 SET*1; ship SET*1; ship set*1", shipped: "SET*2"},
		"components mean loose first":   {stock: mixed, steps: "reserve set*3; ship CUP*4 LID*2", holds: "SET*1", shipped: "CUP*2 LID*1 SET*1"},
		"a kit packed at the bench":     {stock: mixed, steps: "reserve set*3; ship SET*3", shipped: "CUP*2 LID*1 SET*2"},
		"a part of a packed kit":        {stock: mixed, steps: "reserve set*1; ship CUP*2", refuse: "CUP"},
		"each warehouse's own form":     {channel: "split", stock: "SET*1 CUP*2@west LID*1@west", steps: "reserve set*2; ship set*1@west", holds: "SET*1", shipped: "CUP*2@west LID*1@west"},
		"totals rise":                   {stock: mixed, steps: "reserve set*3; total set*1; total set*1; total set*2", holds: "CUP*2 LID*1", shipped: "SET*2"},
		"a total counts loose parcels":  {stock: mixed, steps: "reserve set*3; ship CUP*2 LID*1; total! set*2", holds: "SET*1", shipped: "CUP*2 LID*1 SET*1"},
		"two reporters, two words":      {stock: mixed, steps: "reserve set*2; total! set*1; total! CUP*2 LID*1; total! SET*1@east", holds: "SET*1", shipped: "SET*1"},
		"a total of one component":      {stock: mixed, steps: "reserve set*1; total! set*1; total! CUP*2", shipped: "SET*1"},
		"totals row by row":             {stock: mixed, steps: "reserve set*3; total CUP*2; total LID*1; total SET*2", shipped: "CUP*2 LID*1 SET*2"},
		"a loose line is no kit":        {stock: mixed, steps: "reserve set*1 CUP*1; ship CUP*1; total! set*1", shipped: "CUP*1 SET*1"},
		"the picker took a packed kit":  {stock: "CUP*2 LID*1", steps: "reserve set*1; put SET*1; ship! SET*1", shipped: "SET*1"},
		"the parts left one by one":     {stock: mixed, steps: "reserve set*1; ship! CUP*2; ship! LID*1", shipped: "CUP*2 LID*1"},
		"it left another warehouse":     {stock: "SET*1 SET*1@west", steps: "reserve set*1; ship! set*1@west", shipped: "SET*1@west"},
		"it left after its release":     {stock: mixed, steps: "reserve set*3; release; ship!", shipped: "CUP*2 LID*1 SET*2"},
		"it left after it expired":      {stock: mixed, steps: "hold set*2; expire; total! set*2", shipped: "SET*2"},
		"it left another one, loose":    {stock: "SET*1 CUP*2@west LID*1@west", steps: "reserve set*1; ship! set*1@west", shipped: "CUP*2@west LID*1@west"},
		"its parts left another one":    {stock: "SET*1 " + loosely + " SET*1@west", steps: "reserve set*1; ship! " + loosely, shipped: loosely},
		"assumed packed, left loose":    {channel: "split", stock: "SET*1 " + loosely, steps: "reserve set*2; total! set*1; total set*1@west; total! set*1", holds: "SET*1", shipped: loosely},
		"and then the other parcel":     {channel: "split", stock: "SET*1 " + loosely, steps: "reserve set*2; total! set*1; total! " + loosely + "; total! set*2; total SET*1@east", shipped: loosely + " SET*1"},
		"left loose, row by row":        {channel: "split", stock: "SET*2 " + loosely, steps: "reserve set*3; total! set*2; total CUP*2@west; total LID*1@west", holds: "SET*1", shipped: loosely + " SET*1"},
		"assumed loose, left packed":    {channel: "split", stock: "SET*1 " + loosely, steps: "reserve set*2; total! CUP*2 LID*1; total SET*1@east", holds: loosely, shipped: "SET*1"},
		"the other form, same shelf":    {stock: mixed, steps: "reserve set*3; total! set*1; total CUP*2@east LID*1@east", holds: "SET*2", shipped: "CUP*2 LID*1"},
		"all of it left in the other":   {stock: "SET*1 " + loosely, steps: "reserve set*1; total! set*1; total! set*1@west; total! set*1@west", shipped: loosely},
		"the other form, once expired":  {channel: "split", stock: "SET*1 " + loosely, steps: "hold set*2; expire; total! set*1; total! set*1@west; confirm", holds: "SET*1", shipped: loosely},
		"a loose line undoes no kit":    {stock: mixed, steps: "reserve set*1 CUP*1; total! set*1; total CUP*1@east", shipped: "CUP*1 SET*1"},
		"a kit undoes no loose line":    {stock: mixed, steps: "reserve set*1 loose*1; total! loose*1; total SET*1@east", shipped: "CUP*2 LID*1 SET*1"},
		"releases by listing":           {stock: mixed, steps: "reserve set*3; release set*2", holds: "CUP*2 LID*1"},
		"returns what shipped":          {stock: mixed, steps: "reserve set*3; ship; return set*1; return set*2; return set*1", refuse: "CUP"},
		"fewer keeps the packed":        {stock: mixed, steps: "reserve set*3; amend set*2", holds: "SET*2"},
		"more takes new packed kits":    {stock: "CUP*9 LID*9", steps: "reserve set*1; put SET*5; amend set*3", holds: "CUP*2 LID*1 SET*2"},
		"more loose parts stay loose":   {stock: mixed, steps: "reserve set*1; amend set*1 loose*1", holds: "CUP*2 LID*1 SET*1"},
		"fewer, after a loose parcel":   {stock: mixed, steps: "reserve set*3; ship CUP*2 LID*1; amend set*1", shipped: "CUP*2 LID*1"},
		"fewer than have left":          {stock: mixed, steps: "reserve set*2; ship; amend set*1", refuse: "SET"},
		"a changed kit is filled loose": {stock: mixed, steps: "reserve set*1; amend new-set*1 set*1", holds: "CUP*3 SET*1"},
		"paid late, packed meanwhile":   {stock: "CUP*2 LID*1", steps: "hold set*1; expire; put CUP*-2 LID*-1 SET*1; confirm", holds: "SET*1"},
		"paid late, packed kits gone":   {stock: mixed, steps: "hold set*2; expire; put SET*-2; confirm", holds: "CUP*4 LID*2"},
		"moves to loose components":     {stock: mixed, steps: "reserve set*2; put SET*-1; relocate", holds: "CUP*2 LID*1 SET*1"},
		"is moved to where it is loose": {stock: "SET*2 SET*1@west CUP*2@west LID*1@west", steps: "reserve set*2; relocate west", holds: "CUP*2@west LID*1@west SET*1@west"},
		"moves to packed kits":          {stock: "CUP*2 LID*1", steps: "reserve set*1; put CUP*-1 SET*1@west; relocate", holds: "SET*1@west"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newKitShop(cmp.Or(c.channel, "whole"), c.stock)
			steps := strings.Split(c.steps, "; ")
			var err error
			for _, step := range steps {
				if err != nil {
					t.Fatalf("before %q: %v", step, err)
				}
				err = s.do(step, access.Scope{access.ByChannel: {string(s.order.Channel)}})
			}
			if refused := refusedSKU(err); refused != c.refuse {
				t.Fatalf("refused %q, want %q: %v", refused, c.refuse, err)
			}
			if holds, gone := c.holds, c.shipped; err == nil && (s.words(reserved) != holds || s.words(shipped) != gone) {
				t.Errorf("holds %q and has shipped %q, want %q and %q", s.words(reserved), s.words(shipped), holds, gone)
			}
		})
	}
}

func refusedSKU(err error) string {
	if short, is := errors.AsType[*InsufficientError](err); is {
		return string(short.SKU)
	}
	if over, is := errors.AsType[*apierr.ExceededError](err); is {
		return string(over.SKU)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func randomKitStock(random *rand.Rand) (stock string) {
	for _, warehouse := range warehouses {
		for _, master := range kitSKUs {
			if random.IntN(4) > 0 {
				stock += fmt.Sprintf(" %s*%d@%s", master, 1+random.IntN(7), warehouse)
			}
		}
	}
	return stock
}

func TestAListingOffersExactlyWhatOneOrderCanReserve(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		stock := randomKitStock(random)
		for _, channel := range channels {
			s := newKitShop(channel, stock)
			for _, listing := range []string{"set", "pair", "set+lid", "box"} {
				offered := s.Levels().Offer(s.Channels[channel], kitLines(listing)[0]).Available
				accepts := func(n int64) bool {
					_, writes := s.Try(Job{Command: s.command(fmt.Sprintf("reserve %s*%d", listing, n))})
					return writes
				}
				if offered > 0 && !accepts(offered) || accepts(offered+1) {
					t.Fatalf("with%s, channel %s offers %d of %s", stock, channel, offered, listing)
				}
			}
		}
	}
}

func TestAListingOffersPackedKitsAndThoseThatCanBeMadeUp(t *testing.T) {
	for _, c := range []struct {
		stock, listing string
		want           int64
	}{
		{"SET*25", "set", 25}, {"SET*25 CUP*7 LID*9", "set", 28}, {"SET*25 CUP*2 LID*1", "pair", 13}, {"SET*25", "set+lid", 0},
		{"SET*25 LID*4", "set+lid", 4}, {"SET*25", "loose", 0}, {"BOX*2 SET*3 CARD*9 CUP*2 LID*1", "box", 6}, {"BOX*2", "set", 0},
	} {
		s := newKitShop("whole", c.stock)
		if got := s.Levels().Offer(s.Channels["whole"], kitLines(c.listing)[0]).Available; got != c.want {
			t.Errorf("%s of %s: got %d, want %d", c.listing, c.stock, got, c.want)
		}
	}
}

// The twin has only loose components, so its answers are those of an order with no kits.
func TestPackedKitsChangeNoAnswerToAnOrderThatNamesListings(t *testing.T) {
	const plenty = " CARD*999 CUP*999 LID*999"
	random := rand.New(rand.NewPCG(2, 0))
	oneOf := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 300 {
		shop, twin := newKitShop("whole", fmt.Sprintf("SET*%d BOX*%d", random.IntN(6), random.IntN(3))+plenty), newKitShop("whole", plenty)
		listing := oneOf("set", "pair", "set+lid", "box")
		steps := []string{fmt.Sprintf("reserve %s*%d", listing, 1+random.IntN(5))}
		for range 6 {
			steps = append(steps, fmt.Sprintf("%s %s*%d", oneOf("ship", "ship!", "total", "total!", "release", "return", "amend"), listing, 1+random.IntN(4)))
		}
		for i, step := range steps {
			err, twinErr := shop.do(step, nil), twin.do(step, nil)
			r, other := shop.Reservations[shop.order], twin.Reservations[twin.order]
			same := (err == nil) == (twinErr == nil) && r.State == other.State
			for _, of := range []measure{reserved, shipped, unreturned} {
				same = same && maps.Equal(looseFigure(r, of), looseFigure(other, of))
			}
			if !same {
				t.Fatalf("after %q: %v and %+v, but with none packed %v and %+v", steps[:i+1], err, r.Allocations, twinErr, other.Allocations)
			}
		}
	}
}

func looseFigure(r *Reservation, of measure) sku.Totals {
	units := r.Lines.Kits().Unpack(r.unitsBy(of))
	maps.DeleteFunc(units, func(_ sku.Master, quantity int64) bool { return quantity == 0 })
	return units
}

func TestTheGateIsAskedForThePackedKitsThatAnOrderWouldTake(t *testing.T) {
	order := newKitShop("whole", "").command("reserve set*3").(*Reserve)
	for packed, want := range map[int64]string{0: "CUP*6 LID*3", 2: "CUP*2 LID*1 SET*2", 9: "SET*3"} {
		if got := order.LikelyDemand(func(sku.Master) int64 { return packed }); !slices.Equal(got, itemsOf(want)) {
			t.Errorf("with %d packed: got %v, want %s", packed, got, want)
		}
	}
}

func TestPackedKitsKeepASplitOrderInItsBuyersCountry(t *testing.T) {
	s := newKitShop("split", "SET*1 SET*1@west")
	s.Warehouses["east"] = Warehouse{ID: "east", Country: "US"}
	s.Warehouses["west"] = Warehouse{ID: "west", Country: "US"}
	s.Warehouses["far"] = Warehouse{ID: "far", Country: "CN"}
	s.Channels["split"] = Channel{ID: "split", Warehouses: []WarehouseID{"far", "east", "west"}, AllowSplit: true}
	order := s.command("reserve set*2").(*Reserve)
	order.ShipToCountry = "US"
	for _, master := range kitSKUs {
		s.PutRow(Row{RowKey: RowKey{"far", master}})
	}
	s.put("SET*9@far")

	result := s.Apply(Job{Command: order})

	if result.Err != nil || s.words(reserved) != "SET*1 SET*1@west" {
		t.Errorf("got %+v", result)
	}
}
