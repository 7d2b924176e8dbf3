package connection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// PlatformWarehouse is a connection's word on where inventory keeps its FBA stock.
type PlatformWarehouse struct {
	ID string
	// Marketplaces are those that sell from it. With none, they are those that share its country's stock.
	Marketplaces []string
}

// Countries has the country of each of inventory's platform warehouses.
type Countries map[string]string

// europeanUnion has the countries between which Amazon moves a seller's stock, and reports it as one.
var europeanUnion = strings.Fields("AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK")

func sharesStock(a, b string) bool {
	return a == b || slices.Contains(europeanUnion, a) && slices.Contains(europeanUnion, b)
}

// Followed is a platform warehouse that a connection keeps in step with Amazon.
type Followed struct {
	ID string
	// Sells has the marketplaces whose FBA orders leave from it, and Reads those in which its stock is asked for.
	Sells, Reads []string
	// Named is false if it was chosen for being the only one that fits.
	Named bool
	// Counter is the channel that counts it, which may be a sibling.
	Counter listing.ChannelID
}

// candidates are the warehouses that the connection names, or else all that fit its marketplaces.
func (a Amazon) candidates(countries Countries) (found []Followed) {
	wanted := a.PlatformWarehouses
	if len(wanted) == 0 {
		for id := range countries {
			wanted = append(wanted, PlatformWarehouse{ID: id})
		}
	}
	for _, w := range wanted {
		f := Followed{ID: w.ID, Named: len(a.PlatformWarehouses) > 0, Sells: w.Marketplaces, Reads: w.Marketplaces}
		if len(w.Marketplaces) == 0 {
			f.Sells, f.Reads = a.sellingFrom(countries[w.ID])
		}
		// A seller who lists their marketplaces has no FBA stock elsewhere.
		listed := len(a.MarketplaceIDs) == 0 || overlap(f.Sells, a.Named())
		if f.Named || len(f.Sells) > 0 && listed {
			found = append(found, f)
		}
	}
	slices.SortFunc(found, func(a, b Followed) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

// sellingFrom returns the marketplaces that sell a country's stock, and those of them to ask for it.
func (a Amazon) sellingFrom(country string) (sells, reads []string) {
	for _, id := range a.Covered() {
		m, known := MarketplaceByID(id)
		if !known || !sharesStock(m.Country, country) {
			continue
		}
		sells = append(sells, id)
		if slices.Contains(a.Named(), id) {
			reads = append(reads, id)
		}
	}
	if len(reads) == 0 && len(sells) > 0 {
		reads = sells[:1]
	}
	return sells, reads
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}

// Follows returns the platform warehouses that are the connection's beyond doubt, and says why any other
// that might be is not. all has every connection.
func (s Settings) Follows(countries Countries, all []Settings) (followed []Followed, doubts []string) {
	amazon, _ := s.Platform.(Amazon)
	var mine []Followed
	for _, f := range amazon.candidates(countries) {
		if f.Named || !s.isTaken(f, countries, all) {
			mine = append(mine, f)
		}
	}
	for _, f := range mine {
		twin := slices.IndexFunc(mine, func(other Followed) bool { return other.ID != f.ID && overlap(other.Sells, f.Sells) })
		var rival listing.ChannelID
		f.Counter, rival = s.counterOf(f, countries, all)
		switch {
		case twin >= 0 && mine[twin].ID < f.ID: // it has been said
		case twin >= 0:
			doubts = append(doubts, fmt.Sprintf("FBA stock could be in %s or %s: name one in platform_warehouses", f.ID, mine[twin].ID))
		case rival != "":
			doubts = append(doubts, fmt.Sprintf("%s could have the FBA stock of the channel %s too: name it in platform_warehouses of only one", f.ID, rival))
		default:
			followed = append(followed, f)
		}
	}
	return followed, doubts
}

// claim returns the connection's own view of a warehouse, if it would follow it too.
func (s Settings) claim(id string, countries Countries) (f Followed, claims bool) {
	amazon, _ := s.Platform.(Amazon)
	candidates := amazon.candidates(countries)
	i := slices.IndexFunc(candidates, func(f Followed) bool { return f.ID == id })
	if i < 0 {
		return Followed{}, false
	}
	return candidates[i], true
}

// isTaken reports whether another seller's connection names the warehouse.
func (s Settings) isTaken(f Followed, countries Countries, all []Settings) bool {
	return slices.ContainsFunc(all, func(other Settings) bool {
		theirs, _ := other.claim(f.ID, countries)
		return theirs.Named && other.Channel != s.Channel && !s.IsSibling(other)
	})
}

// counterOf returns the first of an account's working channels that follows a warehouse, and another
// seller's channel that has as good a claim to it, if there is one.
func (s Settings) counterOf(f Followed, countries Countries, all []Settings) (counter, rival listing.ChannelID) {
	counter = s.Channel
	for _, other := range all {
		theirs, claims := other.claim(f.ID, countries)
		switch {
		case !claims || other.Channel == s.Channel:
		case s.IsSibling(other) && other.Mode != Paused:
			counter = min(counter, other.Channel)
		case !s.IsSibling(other) && theirs.Named == f.Named:
			rival = other.Channel
		}
	}
	return counter, rival
}

// CheckPlatformWarehouses refuses those that a connection names and could not follow.
func CheckPlatformWarehouses(s Settings, countries Countries) error {
	amazon, _ := s.Platform.(Amazon)
	if len(amazon.PlatformWarehouses) == 0 {
		return nil
	}
	const field = "connection.amazon.platform_warehouses"
	named := amazon.candidates(countries)
	for i, f := range named {
		_, exists := countries[f.ID]
		foreign := slices.IndexFunc(f.Sells, func(id string) bool { return !slices.Contains(amazon.Covered(), id) })
		switch {
		case !exists:
			return apierr.Invalid(field, "has %q, which is no platform warehouse: create it with the kind WAREHOUSE_KIND_PLATFORM", f.ID)
		case len(f.Sells) == 0:
			return apierr.Invalid(field, "has %q, whose country %s has none of the connection's marketplaces: give it marketplace_ids", f.ID, countries[f.ID])
		case foreign >= 0:
			return apierr.Invalid(field, "has the marketplace %s, which is not in the connection's region", f.Sells[foreign])
		case slices.ContainsFunc(named[:i], func(earlier Followed) bool { return earlier.ID == f.ID || overlap(earlier.Sells, f.Sells) }):
			return apierr.Invalid(field, "has %q for a marketplace that has a warehouse already, whose stock would then be counted twice", f.ID)
		}
	}
	return nil
}
