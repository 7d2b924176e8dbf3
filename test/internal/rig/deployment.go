package rig

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/tallyport/tallyport/pkg/devstack"
)

// Key encrypts the made-up credentials of simulated platforms.
const Key = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="

// Deployment is one installation's own database and Redis keys, on servers that it may share.
// Its services share the database, since each new one takes a while to make.
type Deployment struct {
	DatabaseURL               string
	RedisURL, TemporalAddress string
	// Name starts its Redis keys and task queues.
	Name string
}

// NewDeployment creates an empty database.
func NewDeployment(ctx context.Context, stack *devstack.Stack) (Deployment, error) {
	return newDeployment(ctx, stack, "template1")
}

// Copy creates a deployment whose database starts as a copy of d's, which nobody may be using.
func (d Deployment) Copy(ctx context.Context, stack *devstack.Stack) (Deployment, error) {
	return newDeployment(ctx, stack, d.database())
}

func newDeployment(ctx context.Context, stack *devstack.Stack, template string) (Deployment, error) {
	d := Deployment{Name: strings.ToLower(rand.Text()[:10]), RedisURL: stack.Redis.URL(), TemporalAddress: stack.Temporal.Address()}
	d.DatabaseURL = stack.Postgres.URL(d.database())
	return d, stack.Postgres.Exec(ctx, "CREATE DATABASE "+d.database()+" TEMPLATE "+template)
}

func (d Deployment) database() string { return "tallyport_" + d.Name }

// EnvWithReporting is Env for those that need reports.
func (d Deployment) EnvWithReporting() []string {
	return append(d.Env(), "TALLYPORT_REPORTING_DATABASE_URL="+d.DatabaseURL)
}

// Env is the deployment as settings for `tallyport serve`. With them, `serve all` leaves out reporting.
func (d Deployment) Env() []string {
	env := []string{
		"TALLYPORT_REDIS_URL=" + d.RedisURL, "TALLYPORT_REDIS_PREFIX=" + d.Name,
		"TALLYPORT_TEMPORAL_ADDRESS=" + d.TemporalAddress, "TALLYPORT_TEMPORAL_TASK_QUEUE_PREFIX=" + d.Name,
		"TALLYPORT_CHANNEL_SYNC_KEYS=" + Key,
	}
	for _, service := range []string{"SKU_MAPPING", "INVENTORY", "DISPATCH", "TRANSFER", "RECONCILIATION", "CHANNEL_SYNC"} {
		env = append(env, "TALLYPORT_"+service+"_DATABASE_URL="+d.DatabaseURL)
	}
	return env
}
