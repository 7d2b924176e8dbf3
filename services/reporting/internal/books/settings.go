package books

import (
	"fmt"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// comparedMonths is how many closed months must begin at the same moment in two zones for those to count as one.
const comparedMonths = 120

// Settings are what a replica was started with.
type Settings struct {
	Currency string
	Zone     *time.Location
}

// CheckCurrency refuses to use exchange rates that lead to another currency.
func (s Settings) CheckCurrency(ofRates string) error {
	if ofRates == s.Currency {
		return nil
	}
	return &ConflictError{
		Setting: "reporting-currency",
		Problem: fmt.Sprintf("is %s for reporting and %s for the transfer service: give both the same", s.Currency, ofRates),
	}
}

// CheckZone refuses a zone in which the closed months would have other figures.
func (s Settings) CheckZone(c Closing) error {
	if c.Until.IsZero() || c.TimeZone == s.Zone.String() || s.hasMonthsOf(c) {
		return nil
	}
	return &ConflictError{
		Setting: "reporting-timezone",
		Problem: fmt.Sprintf("is %s, but months were closed in %s: set it back, or reopen them all with ReopenMonth", s.Zone, c.TimeZone),
	}
}

func (s Settings) hasMonthsOf(c Closing) bool {
	closedIn, err := time.LoadLocation(c.TimeZone)
	if err != nil {
		return false
	}
	month := MonthOf(c.Until, closedIn)
	for range comparedMonths {
		if !month.Start(closedIn).Equal(month.Start(s.Zone)) {
			return false
		}
		month = month.plus(-1)
	}
	return true
}

// CheckReport refuses a copy that this replica must not report from.
func (s Settings) CheckReport(p Progress) error {
	err := p.RequireBuilt()
	if err != nil {
		return err
	}
	if p.Currency != s.Currency {
		return &BehindError{Why: fmt.Sprintf("its values are in %s, and have yet to be rebuilt in %s", p.Currency, s.Currency)}
	}
	return s.CheckZone(p.Closing)
}

// CheckRules keeps a replica of an older release from undoing the rebuild of a newer one.
func CheckRules(p Progress) error {
	if p.RulesVersion > costing.Version {
		return &BehindError{Why: "a newer release has valued the copy by other rules: upgrade this replica, or call Rebuild once no newer one runs"}
	}
	return nil
}

// Mark notes what the copy goes by. While months are closed in another zone, that one stands.
func (s Settings) Mark(p Progress) Progress {
	p.RulesVersion, p.Currency, p.TimeZone = costing.Version, s.Currency, s.Zone.String()
	if s.CheckZone(p.Closing) != nil {
		p.TimeZone = p.Closing.TimeZone
	}
	return p
}
