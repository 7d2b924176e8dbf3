package blackbox

import (
	"testing"

	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

func TestCostlyRulesAreRefusedWithTheCause(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	const costly = `(?P<sku>(?:.?.?.?.?.?.?.?.?.?.?.?.?){1000})`

	_, err := s.mapping.SKUMapping.SetRules(s.ctx, &mapping.SetRulesRequest{RuleSet: &mapping.RuleSet{
		ChannelId: "shop", Rules: []*mapping.Rule{packSize, pattern(costly)},
	}})
	wantInvalid(t, err, "rule_set.rules")
	contains(t, err.Error(), "rules[1] costs most")

	// The first release took them.
	openDatabase(t, s.deployment.DatabaseURL, "sku_mapping").exec(
		`INSERT INTO rule_sets VALUES ('shop', jsonb_build_array(jsonb_build_object('kind', 'pattern', 'text', $1::text)), 1)`, costly)
	err = s.reserve("1", lines{"*MUG": 1})
	wantReason(t, err, "UNAVAILABLE")
	contains(t, err.Error(), `the mapping rules of "shop" cost too much`)
}
