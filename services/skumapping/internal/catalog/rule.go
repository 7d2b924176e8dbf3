package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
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

func (r Rule) expression() string {
	switch r.Kind {
	case StripPrefix:
		return regexp.QuoteMeta(r.Text) + "(?P<sku>.+)"
	case StripSuffix:
		return "(?P<sku>.+)" + regexp.QuoteMeta(r.Text)
	case SameAsMaster:
		return "(?P<sku>.+)"
	default:
		return r.Text
	}
}

// Compile turns any kind of rule into a pattern. Its errors read on after a field's name.
func (r Rule) Compile() (*regexp.Regexp, error) {
	expression := r.expression()
	if r.Text == "" && r.Kind != SameAsMaster {
		return nil, errors.New("must not be empty")
	}
	// Alone first, so that an unbalanced bracket cannot escape the anchors.
	_, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("is not a regular expression: %w", err)
	}
	pattern, err := regexp.Compile("(?i)^(?:" + expression + ")$")
	if err == nil && pattern.SubexpIndex("sku") < 0 {
		err = errors.New("must have a group named sku, written (?P<sku>...)")
	}
	return pattern, err
}
