package reporting

import (
	"cmp"
	"context"
	"fmt"
	"time"
	_ "time/tzdata" // a small image has no zone database

	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

// Calendar says where days and months begin.
type Calendar struct {
	Timezone string `name:"reporting-timezone" default:"UTC" placeholder:"ZONE" help:"The IANA time zone of the reports' days and months, such as Asia/Shanghai (${default})."`
}

func (c Calendar) zone() (*time.Location, error) {
	zone, err := time.LoadLocation(cmp.Or(c.Timezone, "UTC"))
	// "Local" may mean another zone on each replica, and means none to PostgreSQL.
	if err != nil || c.Timezone == "Local" {
		return nil, fmt.Errorf("--reporting-timezone %q is not an IANA time zone, such as Asia/Shanghai or America/Los_Angeles", c.Timezone)
	}
	return zone, nil
}

// checkZone refuses a zone in which the reports' days would not agree with the closed months.
func checkZone(ctx context.Context, db *store.Store, zone *time.Location) error {
	isKnown, err := db.KnowsZone(ctx, zone)
	if err != nil {
		return err
	}
	if !isKnown {
		return fmt.Errorf("--reporting-timezone %q is unknown to PostgreSQL, or has another offset there: name a city, such as Europe/Paris", zone)
	}
	return nil
}
