package authorisation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Choice is what a seller says where a look-up leaves a doubt. Any of it may be left out.
type Choice struct {
	Shop      string
	Locations []connection.Location
	CutOver   time.Time
}

// Settings are those of a channel that is connected to a shop. One that was connected before keeps its own.
func (c Choice) Settings(channel listing.ChannelID, shop Shop, account connection.Platform, standing connection.Standing) (connection.Settings, error) {
	next := connection.Settings{Channel: channel}
	if standing.Stored != nil {
		next = *standing.Stored
	}
	next.Platform = connection.Reauthorised(next.Platform, account)
	next.CutOver = cmp.Or(c.CutOver, next.CutOver)
	if standing.Stored == nil || len(c.Locations) > 0 {
		var err error
		next.Locations, err = shop.Place(c.Locations, standing.Warehouses)
		if err != nil {
			return next, err
		}
	}
	err := connection.CheckCutOver(next, standing)
	if err != nil {
		return next, err
	}
	return connection.Settle(next, standing)
}

// ChooseShop picks the shop to connect, by its id or name if one is wanted. A channel keeps the
// account that it has, since its orders and listings are that shop's.
func (p Pending) ChooseShop(wanted string, account connection.Platform, authoriser Authoriser) (Shop, error) {
	shops := slices.Clone(p.Shops)
	if len(shops) == 0 {
		return Shop{}, apierr.Invalid("authorisation_id", "gives access to no shop")
	}
	if wanted != "" && p.App.Kind != (connection.Shopify{}).Kind() { // whose app has named its one shop, in any of several forms
		shops = slices.DeleteFunc(shops, func(s Shop) bool { return s.ID != wanted && !strings.EqualFold(s.Name, wanted) })
	}
	if len(shops) == 0 {
		return Shop{}, apierr.Invalid("shop_id", "%q is not among those that were authorised: %s", wanted, list(p.Shops))
	}
	chosen := list(shops)
	if account != nil && connection.NamesShop(account) {
		shops = slices.DeleteFunc(shops, func(s Shop) bool { return !connection.IsSameShop(account, authoriser.Account(s)) })
	}
	switch len(shops) {
	case 0:
		return Shop{}, apierr.Invalid("channel_id", "%q is connected to another shop than %s: sign in as the seller that it has, or give this shop a channel of its own", p.Channel, chosen)
	case 1:
		return shops[0], nil
	default:
		return Shop{}, apierr.Invalid("shop_id", "must say which of these the channel is: %s", chosen)
	}
}

// Check refuses a shop whose figures or orders could not be kept.
func (s Shop) Check(scopes []platform.Scope) error {
	var lacking []string
	for _, scope := range s.Scopes.Missing(scopes) {
		if scope.Required {
			lacking = append(lacking, fmt.Sprintf("%s (for %s)", scope.Name, scope.Purpose))
		}
	}
	switch {
	case len(lacking) > 0:
		return apierr.Invalid("app", "lacks %s: add that in the platform's console, and connect again", strings.Join(lacking, " and "))
	case s.Fault != "":
		return apierr.Invalid("app", "cannot use the shop %s: %s", s, s.Fault)
	default:
		return nil
	}
}

// Place says which warehouses stand behind a shop's locations. Those that are given may have a location's name for its id.
func (s Shop) Place(given []connection.Location, warehouses []string) ([]connection.Location, error) {
	switch {
	case len(given) > 0:
		return s.identify(given)
	case len(s.Locations) == 0:
		return nil, nil
	case len(s.Locations) == 1:
		return []connection.Location{{ID: listing.LocationID(s.Locations[0].ID), Warehouses: warehouses}}, nil
	}
	var placed []connection.Location
	left := slices.Clone(warehouses)
	for _, location := range s.Locations {
		i := slices.IndexFunc(left, func(id string) bool { return plain(id) == plain(location.Name) })
		if i >= 0 {
			placed = append(placed, connection.Location{ID: listing.LocationID(location.ID), Warehouses: []string{left[i]}})
			left = slices.Delete(left, i, i+1)
		}
	}
	if len(placed) < len(s.Locations) || len(left) > 0 {
		return nil, apierr.Invalid("locations", "must say which of the channel's warehouses (%s) stand behind which of the shop's locations: %s",
			strings.Join(warehouses, ", "), list(s.Locations))
	}
	return placed, nil
}

func (s Shop) identify(given []connection.Location) ([]connection.Location, error) {
	if len(s.Locations) == 0 {
		return nil, apierr.Invalid("locations", "must be left out: the shop has none, and takes one figure for a listing")
	}
	placed := slices.Clone(given)
	for i, location := range placed {
		text := string(location.ID)
		found := slices.DeleteFunc(slices.Clone(s.Locations), func(l Location) bool { return l.ID != text })
		if len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(s.Locations), func(l Location) bool { return !strings.EqualFold(l.Name, text) })
		}
		if len(found) != 1 {
			return nil, apierr.Invalid("locations", "%q must be exactly one of the shop's: %s", text, list(s.Locations))
		}
		placed[i].ID = listing.LocationID(found[0].ID)
	}
	return placed, nil
}

// plain makes "Los Angeles" the same as "los-angeles".
func plain(name string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
}

func (s Shop) String() string { return label(s.ID, cmp.Or(s.Name, strings.Join(s.Countries, " "))) }

func (l Location) String() string { return label(l.ID, l.Name) }

func label(id, name string) string {
	if name == "" {
		return id
	}
	return fmt.Sprintf("%s %q", id, name)
}

func list[T fmt.Stringer](choices []T) string {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = choice.String()
	}
	return strings.Join(texts, ", ")
}
