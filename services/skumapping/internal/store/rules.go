package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

const maxRuleChanges = 1000

// RuleEffect is what new rules do to a channel's known listings.
type RuleEffect struct {
	Rules catalog.RuleSet
	// Changes are the first of Count.
	Changes []RuleChange
	Count   int64
}

// RuleChange is one listing's meaning under the old rules and the new.
type RuleChange struct {
	Listing       sku.Listing
	Before, After sku.Item
}

// Rules reads a channel's rules.
func (s *Store) Rules(ctx context.Context, channel catalog.ChannelID) (catalog.RuleSet, error) {
	return getRules(ctx, s.pool, channel)
}

func getRules(ctx context.Context, db postgres.Querier, channel catalog.ChannelID) (catalog.RuleSet, error) {
	row, err := queries.GetRules(ctx, db, channel)
	return catalog.RuleSet{Channel: channel, Rules: row.Rules, Revision: row.Revision}, postgres.IfNoRows(err, nil)
}

// SetRules stores the rules that edit makes of a channel's or, with validateOnly, only reports what they would do.
func (s *Store) SetRules(
	ctx context.Context, channel catalog.ChannelID, etag string, validateOnly bool, edit func(catalog.RuleSet) ([]catalog.Rule, error),
) (effect RuleEffect, err error) {
	change := func(ctx context.Context, e *editor) (err error) {
		effect.Rules, err = getRules(ctx, e.tx, channel)
		if err != nil {
			return err
		}
		next, err := edit(effect.Rules)
		if err != nil || slices.Equal(effect.Rules.Rules, next) {
			return err
		}
		if err := effect.Rules.Revision.Check(etag); err != nil {
			return err
		}
		old := effect.Rules
		effect.Rules.Rules = next
		if !validateOnly { // after a dry run, the etag that it returns guards the real edit
			effect.Rules.Revision = e.nextRevision()
		}
		postgres.Queue(&e.after, queries.SaveRules, sqlc.SaveRulesParams{Channel: channel, Rules: next, Revision: effect.Rules.Revision})
		e.announce(catalog.RulesRef(channel), &skumappingv1.Event{
			ChangedFields: []string{"rules"}, Payload: &skumappingv1.Event_RulesSet{RulesSet: wire.RuleSet(effect.Rules)},
		})
		return effect.reread(ctx, e.tx, old, !validateOnly)
	}
	if validateOnly {
		err = s.rehearse(ctx, change)
	} else {
		err = s.inTurn(ctx, func() error { return postgres.LongWrite(ctx, s.pool, s.editing(change)) })
	}
	return effect, err
}

// reread goes through the listings that follow the rules, a chunk at a time.
func (effect *RuleEffect) reread(ctx context.Context, tx pgx.Tx, old catalog.RuleSet, store bool) error {
	channel := effect.Rules.Channel
	newRules, err := effect.Rules.Reader()
	if err != nil {
		return err
	}
	// Rules that are refused for their cost map nothing now, and must not stand in the way of their
	// own replacement. What they once made of a listing is unknown, so every one is stored again.
	oldRules, oldRefused := old.Reader()
	for last := sku.Listing(""); ; {
		listings, err := queries.ListRuleFollowers(ctx, tx, sqlc.ListRuleFollowersParams{Channel: channel, After: last})
		if err != nil || len(listings) == 0 {
			return err
		}
		last = listings[len(listings)-1]
		before, after, err := lookUpBoth(ctx, tx, channel, listings, oldRules, newRules)
		if err != nil {
			return err
		}
		effect.compare(before, after, listings)
		outdated := slices.DeleteFunc(listings, func(listing sku.Listing) bool {
			return oldRefused == nil && slices.Equal(before.Readings[listing], after.Readings[listing])
		})
		if !store || len(outdated) == 0 {
			continue
		}
		rows, err := bareRows(channel, outdated, after.Readings)
		if err != nil {
			return err
		}
		err = queries.SaveCandidates(ctx, tx, rows)
		if err != nil {
			return err
		}
	}
}

func lookUpBoth(
	ctx context.Context, tx pgx.Tx, channel catalog.ChannelID, listings []sku.Listing, oldRules, newRules catalog.Reader,
) (before, after catalog.Lookup, err error) {
	before, err = loadLookup(ctx, tx, catalog.Graph{}, channel, listings)
	if err != nil {
		return before, after, err
	}
	after = before
	after.Readings = catalog.Readings{}
	err = applyRules(ctx, tx, before, oldRules, listings, time.Time{})
	if err != nil {
		return before, after, err
	}
	return before, after, applyRules(ctx, tx, after, newRules, listings, time.Time{})
}

// compare notes the listings whose meaning changes.
func (effect *RuleEffect) compare(before, after catalog.Lookup, listings []sku.Listing) {
	for _, listing := range listings {
		change := RuleChange{listing, before.Meaning(listing).ByRule, after.Meaning(listing).ByRule}
		if change.Before == change.After {
			continue
		}
		effect.Count++
		if effect.Count <= maxRuleChanges {
			effect.Changes = append(effect.Changes, change)
		}
	}
}
