package catalog

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

func patterns(copies int, text string) []Rule {
	return slices.Repeat([]Rule{{Kind: Pattern, Text: text}}, copies)
}

func TestRulesAreRefusedForTheirCost(t *testing.T) {
	for name, c := range map[string]struct {
		rules []Rule
		// refusal is part of the message, or empty if the rules pass.
		refusal string
	}{
		"twenty ordinary patterns": {patterns(20, `(?:FBA|FBM)-(?P<sku>[A-Z0-9-]{3,20})\*(?P<quantity>\d{1,3})`), ""},
		"twenty Chinese ones":      {patterns(20, `(?P<sku>[\p{Han}\w]+)-(?:红色|蓝色)(?P<quantity>\d+)件装`), ""},
		"twenty long prefixes":     {slices.Repeat([]Rule{{Kind: StripPrefix, Text: strings.Repeat("店-", 20)}}, 20), ""},
		"one large repeat":         {append(patterns(1, `(?P<sku>.+)`), patterns(1, `(?P<sku>(?:.?.?){1000})`)...), "rules[1] costs most"},
		"nested repeats":           {patterns(1, `(?P<sku>(?:(?:abc?){30}){30})`), "may cost 2000"},
		"many groups":              {patterns(1, `(?P<sku>`+strings.Repeat("(.*)", 100)+`)`), "may cost 2000"},
		"too much only together":   {patterns(20, `(?P<sku>.{1,100})`), "may cost 2000"},
		"classes slow to compile":  {patterns(1, `(?P<sku>[`+strings.Repeat("B-\U0001E942", 150)+`])`), "may cost 2000"},
	} {
		err := CheckCost("rules", c.rules)
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzStepsCoverWhatARuleCompilesTo(f *testing.F) {
	for _, seed := range []string{`a`, `(a|bc|)*`, `(?:a*){3,}`, `(?:(a?){2,7}b){0,9}`, `.{0,}`, `\b[^a]+?$`, `(){50}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil || size(tree) > maxStoredSteps {
			return
		}
		program, err := syntax.Compile(tree.Simplify())
		// Every program has a start and an end. An empty expression takes an instruction too.
		if err == nil && len(program.Inst) > 2+2*int(size(tree)) {
			t.Fatalf("%q has %d instructions, but a size of %d", pattern, len(program.Inst), size(tree))
		}
	})
}

func TestReadingGivesUpOnlyBeyondTheAssuredWork(t *testing.T) {
	// It costs nearly the most that can be set, but fails at a listing's first letter.
	rules := patterns(1, `x(?P<sku>.{1,990})`)
	reader, err := RuleSet{Channel: "shop", Rules: rules}.Reader()
	if err != nil || CheckCost("rules", rules) != nil {
		t.Fatal("the rules are refused", err)
	}
	var longest []sku.Listing
	for n := range 200 {
		longest = append(longest, sku.Listing(fmt.Sprintf("%0255d", n)))
	}
	late, inTime := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for _, c := range []struct {
		listings int
		giveUp   time.Time
		refused  bool
	}{{100, late, false}, {200, late, true}, {200, inTime, false}, {200, time.Time{}, false}} {
		readings, err := reader.Read(t.Context(), longest[:c.listings], c.giveUp)
		if (err != nil) != c.refused || err == nil && len(readings) != c.listings {
			t.Errorf("%+v: %d readings, and %v", c, len(readings), err)
		}
	}
}

func TestRulesAreCompiledOnceUntilTheyChange(t *testing.T) {
	var readers Readers
	of := func(channel ChannelID, text string) Reader {
		reader, err := readers.Of(RuleSet{Channel: channel, Rules: patterns(1, text)})
		if err != nil {
			t.Fatal(err)
		}
		return reader
	}
	first, again := of("shop", `A-(?P<sku>.+)`), of("shop", `A-(?P<sku>.+)`)
	if first.patterns[0] != again.patterns[0] {
		t.Error("the same rules were compiled twice")
	}
	if len(of("shop", `B-(?P<sku>.+)`).Candidates("B-MUG")) != 1 {
		t.Error("the new rules are not applied")
	}

	var kept Steps
	for n := range 2 * maxKeptSteps / maxSteps {
		kept = of(ChannelID(fmt.Sprint(n)), `(?P<sku>(?:.*){495})`).steps
	}
	kept *= Steps(len(readers.kept) - 1) // shop's small rules may be among them
	if kept > maxKeptSteps || kept < maxKeptSteps/2 {
		t.Errorf("%d steps are kept, want nearly %d", kept, maxKeptSteps)
	}
}
