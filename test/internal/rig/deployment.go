package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/tallyport/tallyport/pkg/devstack"
)

// Deployment is one installation's own databases and Redis keys, on servers that it may share.
type Deployment struct {
	InventoryURL, SKUMappingURL string
	// The other services share SKU mapping's database, since a new one takes a while to make.
	OthersURL             string
	RedisURL, RedisPrefix string
}

// NewDeployment creates empty databases.
func NewDeployment(ctx context.Context, stack *devstack.Stack) (Deployment, error) {
	name := strings.ToLower(rand.Text()[:10])
	inventory, inventoryErr := stack.Postgres.Database(ctx, "inventory_"+name)
	mapping, mappingErr := stack.Postgres.Database(ctx, "sku_mapping_"+name)
	return Deployment{InventoryURL: inventory, SKUMappingURL: mapping, OthersURL: mapping, RedisURL: stack.Redis.URL(), RedisPrefix: name}, errors.Join(inventoryErr, mappingErr)
}

// Env is the deployment as settings for `tallyport serve`.
func (d Deployment) Env() []string {
	return []string{
		"TALLYPORT_INVENTORY_DATABASE_URL=" + d.InventoryURL,
		"TALLYPORT_SKU_MAPPING_DATABASE_URL=" + d.SKUMappingURL,
		"TALLYPORT_DISPATCH_DATABASE_URL=" + d.OthersURL,
		"TALLYPORT_REDIS_URL=" + d.RedisURL,
		"TALLYPORT_REDIS_PREFIX=" + d.RedisPrefix,
	}
}
