package blackbox

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/reporting"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// startReporting starts reporting beside the services at others. No shop has it until a test asks.
func startReporting(t testing.TB, d rig.Deployment, others client.Addresses, options ...func(*reporting.Config)) *node {
	config := with(&reporting.Config{DatabaseURL: d.DatabaseURL}, options)
	return startNode(t, anyPort, others, opener(reporting.Open, *config))
}

// reporting starts reporting on the voyage's shop and transfer service.
func (v *voyage) reporting(options ...func(*reporting.Config)) *node {
	others := client.Addresses{SKUMapping: v.shop.mapping.address, Inventory: v.shop.node.address, Transfer: v.address}
	return startReporting(v.t, v.shop.deployment, others, options...)
}
