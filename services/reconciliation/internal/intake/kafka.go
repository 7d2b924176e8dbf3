package intake

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

const maxPolled = 2000

// Kafka says what to consume. Each topic is the source of its name.
type Kafka struct {
	Brokers []string `name:"kafka-brokers" and:"kafka" placeholder:"ADDR" help:"Kafka brokers to read order events from."`
	Topics  []string `name:"kafka-topics" and:"kafka" placeholder:"NAME" help:"Their topics. Each is the source of its name."`
	Group   string   `name:"kafka-group" default:"tallyport" help:"The consumer group."`
}

// Consume reads until ctx ends or something fails. An offset is committed only after its events
// are, so the next try reads some again, and they count once.
func (in *Intake) Consume(ctx context.Context, config Kafka) error {
	consumer, err := kgo.NewClient(kgo.SeedBrokers(config.Brokers...), kgo.ConsumeTopics(config.Topics...), kgo.ConsumerGroup(config.Group),
		kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll(), kgo.FetchIsolationLevel(kgo.ReadCommitted()))
	if err != nil {
		return err
	}
	defer consumer.CloseAllowingRebalance()
	if err := in.addPartitions(ctx, consumer, config.Topics); err != nil {
		return err
	}
	for {
		fetches := consumer.PollRecords(ctx, maxPolled)
		err := fetches.Err()
		fetches.EachPartition(func(partition kgo.FetchTopicPartition) {
			parcel := Parcel{Source: order.SourceID(partition.Topic), Partition: partition.Partition}
			for _, record := range partition.Records {
				parcel.addJSON(record.Value)
			}
			if err == nil && len(partition.Records) > 0 {
				_, err = in.Take(ctx, parcel)
			}
		})
		if err == nil {
			err = consumer.CommitUncommittedOffsets(ctx)
		}
		if consumer.AllowRebalance(); err != nil {
			return err
		}
	}
}

// addPartitions holds a topic's watermark back until each of its partitions has been read.
func (in *Intake) addPartitions(ctx context.Context, consumer *kgo.Client, topics []string) error {
	request := kmsg.NewPtrMetadataRequest()
	for _, topic := range topics {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &topic})
	}
	metadata, err := request.RequestWith(ctx, consumer)
	if err != nil {
		return fmt.Errorf("reach Kafka: %w", err)
	}
	for _, topic := range metadata.Topics {
		if len(topic.Partitions) == 0 {
			return fmt.Errorf("the Kafka topic %s does not exist, or may not be read", *topic.Topic)
		}
		var partitions []int32
		for _, partition := range topic.Partitions {
			partitions = append(partitions, partition.Partition)
		}
		err = errors.Join(err, in.store.AddPartitions(ctx, order.SourceID(*topic.Topic), partitions))
	}
	return err
}
