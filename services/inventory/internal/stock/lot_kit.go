package stock

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Kits that are packed from lots get a lot of their own, whose expiry date and block follow those of
// the lots inside. They are copied to its record, so that every other rule can take it for a plain lot.

// maxNameBytes is how much of a kit lot's name may be the names of the lots inside.
const maxNameBytes = 40

// Contents is what each kit of a lot holds. It never changes.
type Contents struct {
	Parts []KitPart `json:"parts"`
	// Inside are the parts' lots and, where a part is a kit, the lots inside that.
	Inside []LotKey `json:"inside,omitzero"`
}

// KitPart is units of one SKU and lot, or of no lot, in one kit.
type KitPart struct {
	SKU      sku.Master `json:"sku"`
	Lot      lot.ID     `json:"lot,omitzero"`
	Quantity int64      `json:"quantity"`
}

func (p KitPart) compare(other KitPart) int {
	return cmp.Or(cmp.Compare(p.SKU, other.SKU), cmp.Compare(p.Lot, other.Lot))
}

func (l Lot) inside() []LotKey {
	if l.Contents == nil {
		return nil
	}
	return l.Contents.Inside
}

// lotOfKits returns the lot of kits that hold some parts, and puts it on record. It is empty if
// neither the parts nor the caller have one.
func (s *step) lotOfKits(master sku.Master, named lot.ID, parts []KitPart) (lot.ID, error) {
	slices.SortFunc(parts, KitPart.compare)
	contents := s.contentsOf(parts)
	if named == "" && len(contents.Inside) == 0 {
		return "", nil
	}
	known, found := s.findLot(master, cmp.Or(named, nameAfter(parts)))
	switch {
	case known.Contents != nil && slices.Equal(known.Contents.Parts, parts):
		return known.ID, nil
	case known.Contents != nil:
		return "", apierr.Invalid("lot", "%s holds %s, and these kits would hold %s: give each kind its own lot, or leave lot out", known, describeParts(known.Contents.Parts), describeParts(parts))
	case found && named != "":
		return "", apierr.Invalid("lot", "%s is on record, and was not packed by AssembleKit: name a new one", known)
	}
	known.Contents = &contents
	s.keepLot(s.followContents(known))
	return known.ID, nil
}

func (s *step) contentsOf(parts []KitPart) Contents {
	var inside []LotKey
	for _, part := range parts {
		if part.Lot != "" {
			inside = append(inside, KeyOfLot(part.SKU, part.Lot))
			inside = append(inside, s.lot(part.SKU, part.Lot).inside()...)
		}
	}
	slices.SortFunc(inside, LotKey.Compare)
	return Contents{Parts: parts, Inside: slices.Compact(inside)}
}

// nameAfter is the parts' lots, and a digest that tells kits with other quantities or SKUs apart.
func nameAfter(parts []KitPart) lot.ID {
	var names []string
	digest, size := sha256.New(), 0
	for _, part := range parts {
		fmt.Fprintf(digest, "%s\t%s\t%d\n", part.SKU, part.Lot.Folded(), part.Quantity)
		if part.Lot != "" && !slices.Contains(names, string(part.Lot)) && size+len(part.Lot) <= maxNameBytes {
			names = append(names, string(part.Lot))
			size += len(part.Lot) + 1
		}
	}
	return lot.ID(fmt.Sprintf("%s/%.4X", cmp.Or(strings.Join(names, "+"), "KIT"), digest.Sum(nil)))
}

func describeParts(parts []KitPart) string {
	const most = 5
	var words []string
	for _, part := range parts[:min(len(parts), most)] {
		words = append(words, fmt.Sprintf("%d of %s (%s)", part.Quantity, part.SKU, cmp.Or(part.Lot, "no lot")))
	}
	if len(parts) > most {
		words = append(words, "more")
	}
	return strings.Join(words, ", ")
}

// expiryInside is the earliest date of the lots inside a kit, if any has one.
func (s *step) expiryInside(l Lot) (earliest lot.Date) {
	for _, key := range l.inside() {
		expiry := s.lot(key.SKU, key.Folded).Expiry
		if expiry != "" && (earliest == "" || expiry < earliest) {
			earliest = expiry
		}
	}
	return earliest
}

// followContents returns a lot with the date and the block that those inside it call for. A block of its own stays.
func (s *step) followContents(l Lot) Lot {
	l.Expiry = cmp.Or(s.expiryInside(l), l.Expiry)
	if l.Block.Inherited {
		l.Block = Block{}
	}
	for _, key := range l.inside() {
		part := s.lot(key.SKU, key.Folded)
		if l.Block.IsZero() && !part.Block.IsZero() && !part.Block.Inherited {
			l.Block = part.Block
			l.Block.Inherited = true
			l.Block.Reason = strings.TrimSuffix(fmt.Sprintf("it holds %s: %s", part, part.Block.Reason), ": ")
		}
	}
	return l
}

// kitsHolding returns the loaded lots that have a lot inside, each after those inside itself.
func (s *step) kitsHolding(key LotKey) (kits []Lot) {
	for _, l := range s.Lots {
		if slices.Contains(l.inside(), key) {
			kits = append(kits, l)
		}
	}
	slices.SortFunc(kits, func(a, b Lot) int {
		return cmp.Or(cmp.Compare(len(a.inside()), len(b.inside())), a.Key().Compare(b.Key()))
	})
	return kits
}

// needsKits asks for the kits that an edit of a lot reaches, and for all that is inside them.
func (l NamedLot) needsKits(b *Book, n *Needs) {
	n.KitLots = append(n.KitLots, l.Target())
	for _, packed := range b.KitLots[l.Target()] {
		n.addLotEverywhere(b, packed.SKU, packed.ID)
		n.Lots = append(n.Lots, packed.inside()...)
	}
}

// ReviewKitLot gives a kit's lot a date that a lot inside it has got since it was packed. The sweep
// that proposes it took no lock.
type ReviewKitLot struct {
	NamedLot
}

func (c ReviewKitLot) apply(s *step) error {
	known := s.lot(c.SKU, c.ID)
	if s.followContents(known) != known {
		s.editLot(known)
	}
	return nil
}
