package gate

import (
	"context"

	"github.com/redis/go-redis/v9"
)

func connectServer(address string) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, err
	}
	options.MaxRetries = -1 // a script that is sent again would claim twice
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	return redis.NewClient(options), nil
}

// connectCluster keeps the client's own retries, which are also how it follows a slot that has
// moved. A claim that is made twice only sends some orders to the check.
func connectCluster(address string) (redis.UniversalClient, error) {
	options, err := redis.ParseClusterURL(address)
	if err != nil {
		return nil, err
	}
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	return redis.NewClusterClient(options), nil
}

// ping asks every primary of a cluster, since any of them may have a warehouse's keys.
func ping(ctx context.Context, client redis.UniversalClient) error {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
	}
	return client.Ping(ctx).Err()
}
