package blackbox

import (
	"sync"
	"testing"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// shopTemplate has the schemas that every shop needs. Copying them costs less than migrating.
var shopTemplate struct {
	sync.Once
	rig.Deployment
}

func shopDeployment(t *testing.T, stack *devstack.Stack) rig.Deployment {
	if stack != sharedStack {
		return must(rig.NewDeployment(t.Context(), stack))(t)
	}
	shopTemplate.Do(func() {
		d := must(rig.NewDeployment(t.Context(), stack))(t)
		mapping := startMapping(t, anyPort, d)
		startInventory(t, anyPort, d, mapping.address).stop()
		mapping.stop()
		shopTemplate.Deployment = d
	})
	return must(shopTemplate.Copy(t.Context(), stack))(t)
}
