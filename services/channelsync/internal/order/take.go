package order

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/stamp"
)

// Take returns what is known of an order once another snapshot has come. s is empty for a new order.
func (s Snapshot) Take(other Snapshot, cut CutOver) Snapshot {
	other = s.inOurNames(other)
	var merged Snapshot
	switch {
	case other.Doubt != "":
		merged = s.addSalvaged(other)
	case s.Created.IsZero() || s.Provisional:
		merged = First(other, cut)
	default:
		merged = s.Merge(s.withoutServices(other))
		merged.dateNewLines(len(s.Lines), other, cut)
	}

	// A webhook leaves out too much to end a doubt. And its first wording stands, since a platform
	// may word each failure differently.
	stands := other.Doubt == "" && other.PricesOnly || other.Doubt != "" && s.Doubt != "" && other.Hidden == s.Hidden
	merged.Doubt, merged.Hidden = other.Doubt, other.Hidden
	if stands {
		merged.Doubt, merged.Hidden = s.Doubt, s.Hidden
	}
	merged.Returns, merged.Names = s.Returns, s.namesWith(other)
	return merged.WithReturns(other.Returns, cut).Relist(other.Listed, s)
}

// dateNewLines gives the lines from a position on what they had shipped before the cut-over. Such
// a line was there all along, and has only now turned out to take stock.
func (s *Snapshot) dateNewLines(from int, other Snapshot, cut CutOver) {
	if from == len(s.Lines) || other.ShipTime.IsZero() {
		return
	}
	dated := First(other, cut)
	for i := from; i < len(s.Lines); i++ {
		s.Lines[i].Before = dated.line(s.Lines[i].Listing).Before
	}
}

// Salvage returns what can be trusted of a snapshot with a fault: that at least these units were
// sold. It has no money, and no shipments, whose time or place may be what is missing.
func (s Snapshot) Salvage(doubt string, cut CutOver) Snapshot {
	part := Snapshot{ID: s.ID, Doubt: doubt, Hidden: s.Hidden, Names: s.Names}
	if (Snapshot{Created: s.Created, Updated: s.Updated}).Fault() != nil {
		return part
	}
	part.Created, part.Updated = s.Created, cmp.Or(s.Updated, s.Created)
	part.Location, part.Country, part.PreOrder = s.Location, s.Country, s.PreOrder
	part.Paid, part.PaysLater = s.Paid, s.PaysLater
	// To release the units of a parcel would put them back on sale.
	part.Cancelled = s.Cancelled && !slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Shipped > 0 })
	for _, line := range s.Lines {
		kept := Line{
			Listing: line.Listing, Quantity: line.Quantity, Assigned: line.Assigned,
			PlatformFulfilled: line.PlatformFulfilled, MayBeService: line.MayBeService, Formerly: line.Formerly,
		}
		if s.Created.Before(cut.Time) { // what has shipped may not be ours to deduct
			kept.Quantity -= line.Shipped
		} else if kept.Assigned == nil {
			kept.Assigned = line.sent()
		}
		if kept.Quantity > 0 {
			part.Lines = append(part.Lines, kept)
		}
	}
	return part
}

// addSalvaged never lowers a line, since the rest of it may be what could not be read.
func (s Snapshot) addSalvaged(part Snapshot) Snapshot {
	if s.Created.IsZero() {
		part.Provisional = true
		return part
	}
	if part.Updated.Before(s.Updated) || s.Cancelled {
		return s
	}
	s.Lines = slices.Clone(s.Lines)
	for _, theirs := range s.withoutServices(part).Lines {
		line := s.line(theirs.Listing)
		if line == nil {
			s.Lines = append(s.Lines, theirs)
			continue
		}
		line.Quantity = max(line.Quantity, theirs.Quantity)
	}
	s.Updated = stamp.Latest(s.Updated, part.Updated)
	s.Paid, s.PaysLater, s.Cancelled = s.Paid || part.Paid, s.PaysLater || part.PaysLater, part.Cancelled
	return s
}
