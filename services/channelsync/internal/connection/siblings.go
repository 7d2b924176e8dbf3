package connection

import (
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Account names a seller's region on Amazon, which has one quantity for a SKU and one quota for
// orders. It is empty on the other platforms. Its form is stored.
func (s Settings) Account() string {
	amazon, is := s.Platform.(Amazon)
	if !is {
		return ""
	}
	return strings.Join([]string{amazon.BaseURL, string(amazon.Region()), amazon.SellerID}, " ")
}

// IsSibling reports whether another connection is to the same account. No new one can be made, but
// a seller may have one for each marketplace from when that was the way.
func (s Settings) IsSibling(other Settings) bool {
	return other.Channel != s.Channel && s.Account() != "" && other.Account() == s.Account()
}

// CheckAlone refuses settings that would connect a second channel to a shop. all is what is stored, its own included.
func CheckAlone(next Settings, all []Settings) error {
	sibling := slices.IndexFunc(all, func(s Settings) bool { return s.Channel != next.Channel && IsSameShop(s.Platform, next.Platform) })
	hadThem := slices.ContainsFunc(all, func(s Settings) bool { return s.Channel == next.Channel && IsSameShop(s.Platform, next.Platform) })
	if sibling < 0 || hadThem {
		return nil
	}
	if next.Account() == "" {
		return apierr.Invalid("connection."+string(next.Platform.Kind()),
			"the channel %q is connected to this shop already, and with two channels each of its orders would be reserved twice", all[sibling].Channel)
	}
	return apierr.Invalid("connection.amazon",
		"the channel %q is connected to this seller and region already. Amazon keeps one quantity for a SKU in all of a region's marketplaces, "+
			"so one connection covers them: add this marketplace to that one's marketplace_ids", all[sibling].Channel)
}

// Part is what falls to one of the connections that work an account.
type Part struct {
	// Marketplaces are those whose orders it brings in.
	Marketplaces []string
	// Siblings are the others that are at work, and share the quota.
	Siblings []listing.ChannelID
	Paused   []listing.ChannelID
	// Live are the siblings that write figures.
	Live []listing.ChannelID
	// Elders are the live ones that come before it. A listing that one of them has is that one's to write.
	Elders []listing.ChannelID
}

// PartAmong divides an account. A marketplace goes to the first connection that names it, and the
// rest of the region to the first of all, by channel. One that is paused leaves its part to the others.
func (s Settings) PartAmong(siblings []Settings) Part {
	var part Part
	working := slices.DeleteFunc(append(slices.Clone(siblings), s), func(each Settings) bool { return each.Mode == Paused })
	slices.SortFunc(working, func(a, b Settings) int { return strings.Compare(string(a.Channel), string(b.Channel)) })
	for _, other := range siblings {
		if other.Mode == Paused {
			part.Paused = append(part.Paused, other.Channel)
		} else {
			part.Siblings = append(part.Siblings, other.Channel)
		}
		if other.Mode == Live {
			part.Live = append(part.Live, other.Channel)
		}
		if other.Channel < s.Channel && other.Mode == Live {
			part.Elders = append(part.Elders, other.Channel)
		}
	}
	amazon, _ := s.Platform.(Amazon)
	for _, id := range amazon.Covered() {
		naming := slices.IndexFunc(working, func(each Settings) bool { return each.names(id) })
		if len(working) > 0 && working[max(naming, 0)].Channel == s.Channel {
			part.Marketplaces = append(part.Marketplaces, id)
		}
	}
	return part
}

func (s Settings) names(marketplace string) bool {
	amazon, _ := s.Platform.(Amazon)
	return slices.Contains(amazon.Named(), marketplace)
}

// Among returns the settings with their part of an account that is shared.
func (s Settings) Among(siblings []Settings) Settings {
	amazon, is := s.Platform.(Amazon)
	if is && len(siblings) > 0 {
		amazon.Part = new(s.PartAmong(siblings))
		s.Platform = amazon
	}
	return s
}

// Part is empty for a connection that has its account to itself.
func (s Settings) Part() Part {
	amazon, _ := s.Platform.(Amazon)
	if amazon.Part == nil {
		return Part{}
	}
	return *amazon.Part
}
