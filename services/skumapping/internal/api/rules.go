package api

import (
	"context"
	"fmt"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) SetRules(ctx context.Context, req *skumappingv1.SetRulesRequest) (*skumappingv1.SetRulesResponse, error) {
	edit, err := mask.Read("rule_set", req.GetRuleSet(), req.GetUpdateMask(), "channel_id")
	if err != nil {
		return nil, err
	}
	channel := catalog.ChannelID(req.GetRuleSet().GetChannelId())
	hadChannel, err := s.Store.HasChannel(ctx, channel)
	if err != nil {
		return nil, err
	}
	effect, err := s.Store.SetRules(ctx, channel, req.GetRuleSet().GetEtag(), req.GetValidateOnly(), func(current catalog.RuleSet) ([]catalog.Rule, error) {
		merged, err := edit.Apply(wire.RuleSet(current))
		if err != nil {
			return nil, err
		}
		return parseRules(merged.GetRules())
	})
	if err != nil {
		return nil, err
	}
	response := &skumappingv1.SetRulesResponse{RuleSet: wire.RuleSet(effect.Rules), ChangeCount: effect.Count, NewChannel: !hadChannel}
	for _, c := range effect.Changes {
		response.Changes = append(response.Changes, &skumappingv1.SetRulesResponse_Change{
			ListingSku: string(c.Listing), Before: wire.Item(c.Before), After: wire.Item(c.After),
		})
	}
	return response, nil
}

func parseRules(messages []*skumappingv1.Rule) ([]catalog.Rule, error) {
	var rules []catalog.Rule
	for _, message := range messages {
		rules = append(rules, parseRule(message))
	}
	err := catalog.CheckCost("rule_set.rules", rules) // first, since compiling is part of the cost
	if err != nil {
		return nil, err
	}
	for i, rule := range rules {
		_, err = rule.Compile()
		if err != nil {
			return nil, apierr.Invalid(fmt.Sprintf("rule_set.rules[%d].%s", i, rule.Kind), "%v", err)
		}
	}
	return rules, nil
}

func parseRule(message *skumappingv1.Rule) catalog.Rule {
	switch kind := message.GetKind().(type) {
	case *skumappingv1.Rule_StripPrefix:
		return catalog.Rule{Kind: catalog.StripPrefix, Text: kind.StripPrefix}
	case *skumappingv1.Rule_StripSuffix:
		return catalog.Rule{Kind: catalog.StripSuffix, Text: kind.StripSuffix}
	case *skumappingv1.Rule_Pattern:
		return catalog.Rule{Kind: catalog.Pattern, Text: kind.Pattern}
	default:
		return catalog.Rule{Kind: catalog.SameAsMaster}
	}
}

func (s *Server) GetRules(ctx context.Context, req *skumappingv1.GetRulesRequest) (*skumappingv1.GetRulesResponse, error) {
	rules, err := s.Store.Rules(ctx, catalog.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	return &skumappingv1.GetRulesResponse{RuleSet: wire.RuleSet(rules)}, nil
}
