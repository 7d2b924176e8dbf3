package intake

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/tallyport/tallyport/pkg/secret"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

const maxPolled = 2000

// Kafka says what to consume. Each topic is the source of its name.
type Kafka struct {
	Brokers []string `name:"kafka-brokers" and:"kafka" placeholder:"ADDR" help:"Kafka brokers to read order events from."`
	Topics  []string `name:"kafka-topics" and:"kafka" placeholder:"NAME" help:"Their topics. Each is the source of its name."`
	Group   string   `name:"kafka-group" default:"tallyport" help:"The consumer group."`

	TLS       bool   `name:"kafka-tls" help:"Reach the brokers over TLS."`
	CA        string `name:"kafka-tls-ca" placeholder:"FILE" help:"Trust these authorities for it, and not the system's."`
	User      string `name:"kafka-user" and:"sasl" placeholder:"NAME" help:"Sign in with SASL."`
	Password  string `name:"kafka-password" and:"sasl" placeholder:"TEXT" help:"That user's password."`
	Mechanism string `name:"kafka-mechanism" default:"scram-sha-512" enum:"plain,scram-sha-256,scram-sha-512" help:"plain, scram-sha-256 or scram-sha-512."`
}

func (k Kafka) connect() (*kgo.Client, error) {
	options := []kgo.Opt{
		kgo.SeedBrokers(k.Brokers...), kgo.ConsumeTopics(k.Topics...), kgo.ConsumerGroup(k.Group),
		kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll(), kgo.FetchIsolationLevel(kgo.ReadCommitted()),
	}
	if k.TLS || k.CA != "" {
		config, err := secret.TLS{CA: k.CA}.Client()
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	if k.User != "" {
		hashed := scram.Auth{User: k.User, Pass: k.Password}
		options = append(options, kgo.SASL(map[string]sasl.Mechanism{
			"plain": plain.Auth{User: k.User, Pass: k.Password}.AsMechanism(), "scram-sha-256": hashed.AsSha256Mechanism(), "scram-sha-512": hashed.AsSha512Mechanism(),
		}[k.Mechanism]))
	}
	return kgo.NewClient(options...)
}

// Consume reads until ctx ends or something fails. An offset is committed only after its events
// are, so the next try reads some again, and they count once.
func (in *Intake) Consume(ctx context.Context, config Kafka) error {
	consumer, err := config.connect()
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
