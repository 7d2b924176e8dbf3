package rig

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/tallyport/tallyport/pkg/devstack"
)

// Deployment is one installation's own database and Redis keys, on servers that it may share.
// Its services share the database, since each new one takes a while to make.
type Deployment struct {
	DatabaseURL           string
	RedisURL, RedisPrefix string
}

// NewDeployment creates an empty database.
func NewDeployment(ctx context.Context, stack *devstack.Stack) (Deployment, error) {
	name := strings.ToLower(rand.Text()[:10])
	url, err := stack.Postgres.Database(ctx, "tallyport_"+name)
	return Deployment{DatabaseURL: url, RedisURL: stack.Redis.URL(), RedisPrefix: name}, err
}

// Env is the deployment as settings for `tallyport serve`.
func (d Deployment) Env() []string {
	env := []string{"TALLYPORT_REDIS_URL=" + d.RedisURL, "TALLYPORT_REDIS_PREFIX=" + d.RedisPrefix}
	for _, service := range []string{"SKU_MAPPING", "INVENTORY", "DISPATCH"} {
		env = append(env, "TALLYPORT_"+service+"_DATABASE_URL="+d.DatabaseURL)
	}
	return env
}
