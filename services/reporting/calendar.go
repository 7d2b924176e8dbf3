package reporting

import (
	"cmp"
	"fmt"
	"time"
	_ "time/tzdata" // a small image has no zone database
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
