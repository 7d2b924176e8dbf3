package listing

// Unlimited says why a platform sells a listing whatever its figure. It is empty for one that stops at 0, and is stored.
type Unlimited string

const (
	Untracked    Unlimited = "untracked"
	SellsWhenOut Unlimited = "sells_when_out"
)

// Cause is what to tell the seller. Only Shopify has such settings.
func (u Unlimited) Cause() string {
	switch u {
	case Untracked:
		return `its inventory is not tracked, so it sells without limit: turn on "Track quantity" in Shopify`
	case SellsWhenOut:
		return `it goes on selling at 0: turn off "Continue selling when out of stock" in Shopify`
	default:
		return ""
	}
}

// Unlimited is that of the first of the listing's figures that has one.
func (l *Listing) Unlimited() Unlimited {
	for _, f := range l.Figures {
		if f.Unlimited != "" {
			return f.Unlimited
		}
	}
	return ""
}
