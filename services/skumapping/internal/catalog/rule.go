package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/tallyport/tallyport/pkg/sku"
)

// RuleKind is one way to read a listing SKU.
type RuleKind string

const (
	StripPrefix  RuleKind = "strip_prefix"
	StripSuffix  RuleKind = "strip_suffix"
	Pattern      RuleKind = "pattern"
	SameAsMaster RuleKind = "same_as_master"
)

// Rule is a kind and its text. Its JSON form is stored.
type Rule struct {
	Kind RuleKind `json:"kind"`
	Text string   `json:"text,omitzero"`
}

// RuleSet is a channel's rules, in order.
type RuleSet struct {
	Channel  ChannelID
	Rules    []Rule
	Revision Revision
}

// RulesRef stands for a channel's rules, in history and in caches. No listing has an empty code.
func RulesRef(channel ChannelID) Ref { return Ref{Channel: channel} }

// Compile turns any kind of rule into a pattern. Its errors read on after a field's name.
func (r Rule) Compile() (*regexp.Regexp, error) {
	expression := r.Text
	switch r.Kind {
	case StripPrefix:
		expression = regexp.QuoteMeta(r.Text) + "(?P<sku>.+)"
	case StripSuffix:
		expression = "(?P<sku>.+)" + regexp.QuoteMeta(r.Text)
	case SameAsMaster:
		expression = "(?P<sku>.+)"
	case Pattern:
	}
	if r.Text == "" && r.Kind != SameAsMaster {
		return nil, errors.New("must not be empty")
	}
	// Alone first, so that an unbalanced bracket cannot escape the anchors.
	if _, err := regexp.Compile(expression); err != nil {
		return nil, fmt.Errorf("is not a regular expression: %w", err)
	}
	pattern, err := regexp.Compile("(?i)^(?:" + expression + ")$")
	if err == nil && pattern.SubexpIndex("sku") < 0 {
		err = errors.New("must have a group named sku, written (?P<sku>...)")
	}
	return pattern, err
}

// Reader applies a rule set.
type Reader struct {
	rules    []Rule
	patterns []*regexp.Regexp
}

// Reader compiles the rules.
func (s RuleSet) Reader() (Reader, error) {
	reader := Reader{rules: s.Rules}
	for _, rule := range s.Rules {
		pattern, err := rule.Compile()
		if err != nil {
			return reader, fmt.Errorf("a rule of %s %w", s.Channel, err)
		}
		reader.patterns = append(reader.patterns, pattern)
	}
	return reader, nil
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
		if master, err := sku.ParseMaster(code); err == nil && quantity >= 1 && quantity <= sku.MaxQuantity {
			candidates = append(candidates, sku.Item{SKU: master, Quantity: quantity})
		}
	}
	return candidates
}
