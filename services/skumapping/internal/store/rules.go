package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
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
	rules, err := postgres.One(ctx, db, pgx.RowToStructByPos[catalog.RuleSet], nil, queries.Get("get_rules"), channel)
	rules.Channel = channel
	return rules, err
}

func getReader(ctx context.Context, db postgres.Querier, channel catalog.ChannelID) (catalog.Reader, error) {
	rules, err := getRules(ctx, db, channel)
	if err != nil {
		return catalog.Reader{}, err
	}
	return rules.Reader()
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
		effect.Rules.Rules = next
		if !validateOnly { // after a dry run, the etag that it returns guards the real edit
			effect.Rules.Revision = e.nextRevision()
		}
		e.after.Queue(queries.Get("save_rules"), channel, next, effect.Rules.Revision)
		e.announce(catalog.RulesRef(channel), &skumappingv1.Event{
			ChangedFields: []string{"rules"}, Payload: &skumappingv1.Event_RulesSet{RulesSet: wire.RuleSet(effect.Rules)},
		})
		return effect.reread(ctx, e.tx, !validateOnly)
	}
	if validateOnly {
		err = s.rehearse(ctx, change)
	} else {
		err = s.inTurn(ctx, func() error { return postgres.LongWrite(ctx, s.pool, editing(change)) })
	}
	return effect, err
}

// reread goes through the listings that follow the rules, a chunk at a time.
func (effect *RuleEffect) reread(ctx context.Context, tx pgx.Tx, store bool) error {
	channel := effect.Rules.Channel
	reader, err := effect.Rules.Reader()
	if err != nil {
		return err
	}
	for last := sku.Listing(""); ; {
		listings, err := postgres.Select(ctx, tx, pgx.RowTo[sku.Listing], queries.Get("list_rule_followers"), channel, last)
		if err != nil || len(listings) == 0 {
			return err
		}
		last = listings[len(listings)-1]
		before, err := loadLookup(ctx, tx, catalog.Graph{}, channel, listings)
		if err != nil {
			return err
		}
		after := before
		after.Rules = reader
		if err := loadCandidates(ctx, tx, after, listings); err != nil {
			return err
		}
		if rows := effect.compare(before, after, listings); store && len(rows) > 0 {
			if _, err := tx.Exec(ctx, queries.Get("save_candidates"), rows); err != nil {
				return err
			}
		}
	}
}

// compare notes the listings whose meaning changes, and returns the rows whose candidates do.
func (effect *RuleEffect) compare(before, after catalog.Lookup, listings []sku.Listing) (rows []listingRow) {
	for _, listing := range listings {
		if change := (RuleChange{listing, before.Meaning(listing).ByRule, after.Meaning(listing).ByRule}); change.Before != change.After {
			if effect.Count++; effect.Count <= maxRuleChanges {
				effect.Changes = append(effect.Changes, change)
			}
		}
		if !slices.Equal(before.Rules.Candidates(listing), after.Rules.Candidates(listing)) {
			rows = append(rows, newListingRow(catalog.Listing{Channel: after.Channel, SKU: listing}, after.Rules))
		}
	}
	return rows
}
