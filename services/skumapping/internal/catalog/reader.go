package catalog

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// assuredWork, in steps times bytes, is never cut short. It covers 100 of the longest listing SKUs
// under the costliest rules that can be set.
const assuredWork = 100 * 255 * int64(maxSteps)

// Reader applies a rule set.
type Reader struct {
	channel  ChannelID
	rules    []Rule
	patterns []*regexp.Regexp
	steps    Steps
}

// Reader compiles the rules. To pass over some that cost too much would change what listings mean,
// so it refuses them all.
func (s RuleSet) Reader() (Reader, error) {
	steps, _ := cost(s.Rules, maxStoredSteps)
	if steps > maxStoredSteps {
		return Reader{}, apierr.Invalid("channel_id", "the mapping rules of %q cost too much to apply: replace them with SetRules", s.Channel)
	}
	reader := Reader{channel: s.Channel, rules: s.Rules, steps: steps}
	for _, rule := range s.Rules {
		pattern, err := rule.Compile()
		if err != nil {
			return Reader{}, fmt.Errorf("a rule of %s %w", s.Channel, err)
		}
		reader.patterns = append(reader.patterns, pattern)
	}
	return reader, nil
}

// Readings has the candidates of some listings.
type Readings map[sku.Listing][]sku.Item

// Read finds the candidates of each listing. Beyond the assured work it gives up at giveUp, unless
// that is zero. Steps alone would refuse too much, since most rules take a small part of theirs.
func (r Reader) Read(ctx context.Context, listings []sku.Listing, giveUp time.Time) (Readings, error) {
	readings := make(Readings, len(listings))
	var work int64
	for _, listing := range listings {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		work += int64(r.steps) * int64(len(listing))
		if work > assuredWork && !giveUp.IsZero() && time.Now().After(giveUp) {
			return nil, apierr.Invalid("lines", "the mapping rules of %q read only %d of %d listings in time: simplify them with SetRules, or resolve fewer at once",
				r.channel, len(readings), len(listings))
		}
		readings[listing] = r.Candidates(listing)
	}
	return readings, nil
}

// Candidates returns what the rules would make of a listing, best first. Only one that is an
// existing product counts: otherwise every mistyped SKU would map to something.
func (r Reader) Candidates(listing sku.Listing) []sku.Item {
	var candidates []sku.Item
	stripped := string(listing)
	for i, pattern := range r.patterns {
		kind, text := r.rules[i].Kind, stripped
		if kind == SameAsMaster {
			text = string(listing)
		}
		groups := pattern.FindStringSubmatch(text)
		if groups == nil {
			continue
		}
		code, quantity := groups[pattern.SubexpIndex("sku")], int64(1)
		if kind == StripPrefix || kind == StripSuffix {
			stripped = code
		}
		if at := pattern.SubexpIndex("quantity"); at >= 0 && groups[at] != "" {
			quantity, _ = strconv.ParseInt(groups[at], 10, 64) // what is no number is out of range below
		}
		master, err := sku.ParseMaster(code)
		if err == nil && quantity >= 1 && quantity <= sku.MaxQuantity {
			candidates = append(candidates, sku.Item{SKU: master, Quantity: quantity})
		}
	}
	return candidates
}
