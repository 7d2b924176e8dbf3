package blackbox

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

var (
	// unaskedReads are the only Get and List calls that no story need ask. They answer by the clock.
	unaskedReads = []protoreflect.Name{"GetTrafficStats", "ListMinutes", "GetModel"}

	// migrated are the values that an upgrade corrects.
	migrated = strings.NewReplacer(`"UK"`, `"GB"`)

	// movingFields change by themselves, and are left out of the comparison.
	movingFields = []protoreflect.FullName{
		"tallyport.reconciliation.v1.Source.watermark",
		"tallyport.reconciliation.v1.Source.heard_time",
		// An open ticket is worded again and given its proposal, which reconciliation's feed then has.
		"tallyport.reconciliation.v1.Ticket.summary",
		"tallyport.reconciliation.v1.Ticket.update_time",
		"tallyport.reconciliation.v1.ListTicketsResponse.as_of_sequence",
		"tallyport.reconciliation.v1.ListFindingsResponse.as_of_sequence",
		"tallyport.reconciliation.v1.ListSourcesResponse.as_of_sequence",
		"tallyport.reconciliation.v1.ListDeadLettersResponse.as_of_sequence",
		"tallyport.channelsync.v1.ChannelStatus.order_lag",
		"tallyport.channelsync.v1.ChannelStatus.last_error",
		"tallyport.channelsync.v1.ChannelStatus.last_error_time",
		"tallyport.channelsync.v1.ChannelStatus.drift_check_time",
	}
)

// questions are requests that must get the same answer after an upgrade as before it.
type questions struct {
	// repeats are all the writes that have taken effect and can be replayed.
	repeats []proto.Message
	reads   []proto.Message
}

func (q *questions) noteRepeatable(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	err := invoke(ctx, method, request, response, conn, options...)
	_, repeatable := response.(interface{ GetReplayed() bool })
	if err == nil && repeatable {
		q.repeats = append(q.repeats, proto.Clone(request.(proto.Message)))
	}
	return err
}

// compare has reads made just before the upgrade and just after it.
func (i *installation) compare(reads ...proto.Message) {
	i.questions.reads = append(i.questions.reads, reads...)
}

// contract is a release's own methods, by the name of their request. Answers are read by it, so
// that newer fields are dropped, and a field that was empty must still be.
type contract map[protoreflect.FullName]protoreflect.MethodDescriptor

func contractOf(i *installation) contract {
	stream := must(reflectionpb.NewServerReflectionClient(i.conn).ServerReflectionInfo(i.ctx))(i.t)
	ask := func(request *reflectionpb.ServerReflectionRequest) *reflectionpb.ServerReflectionResponse {
		ok(i.t, stream.Send(request))
		return must(stream.Recv())(i.t)
	}
	var services []protoreflect.FullName
	var set descriptorpb.FileDescriptorSet
	listed := ask(&reflectionpb.ServerReflectionRequest{MessageRequest: new(reflectionpb.ServerReflectionRequest_ListServices)})
	for _, service := range listed.GetListServicesResponse().GetService() {
		if !strings.HasPrefix(service.GetName(), "tallyport.") {
			continue
		}
		services = append(services, protoreflect.FullName(service.GetName()))
		symbol := &reflectionpb.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: service.GetName()}
		for _, encoded := range ask(&reflectionpb.ServerReflectionRequest{MessageRequest: symbol}).GetFileDescriptorResponse().GetFileDescriptorProto() {
			file := new(descriptorpb.FileDescriptorProto)
			ok(i.t, proto.Unmarshal(encoded, file))
			set.File = append(set.File, file)
		}
	}
	ok(i.t, stream.CloseSend())

	files, c := must(protodesc.NewFiles(&set))(i.t), contract{}
	for _, service := range services {
		methods := must(files.FindDescriptorByName(service))(i.t).(protoreflect.ServiceDescriptor).Methods()
		for n := range methods.Len() {
			c[methods.Get(n).Input().FullName()] = methods.Get(n)
		}
	}
	return c
}

func routeOf(method protoreflect.MethodDescriptor) string {
	return fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())
}

func (c contract) ask(i *installation, request proto.Message) string {
	method, known := c[proto.MessageName(request)]
	if !known {
		return "the release has no such call"
	}
	response := dynamicpb.NewMessage(method.Output())
	err := i.conn.Invoke(i.ctx, routeOf(method), request, response)
	if err != nil {
		return "refused: " + reasonOf(err)
	}
	return steadyJSON(i.t, response)
}

// follow reads a feed from a cursor up to its head.
func (contract) follow(i *installation, feed protoreflect.MethodDescriptor, after int) (events []string) {
	ctx, cancel := context.WithTimeout(i.ctx, patience)
	defer cancel()
	request := dynamicpb.NewMessage(feed.Input())
	request.Set(feed.Input().Fields().ByName("after_sequence"), protoreflect.ValueOfInt64(int64(after)))
	stream := must(i.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, routeOf(feed)))(i.t)
	ok(i.t, stream.SendMsg(request))
	ok(i.t, stream.CloseSend())
	for {
		response := dynamicpb.NewMessage(feed.Output())
		ok(i.t, stream.RecvMsg(response))
		if !response.Has(feed.Output().Fields().ByName("event")) {
			return events
		}
		events = append(events, steadyJSON(i.t, response))
	}
}

func steadyJSON(t testing.TB, message proto.Message) string {
	ok(t, protorange.Range(message.ProtoReflect(), func(path protopath.Values) error {
		field := path.Index(-1).Step.FieldDescriptor()
		if field != nil && slices.Contains(movingFields, field.FullName()) {
			path.Index(-2).Value.Message().Clear(field)
		}
		return nil
	}))
	return strings.Join(strings.Fields(string(must(protojson.Marshal(message))(t))), " ")
}

// record is what a release answered just before it was stopped.
type record struct {
	contract
	requests []proto.Message
	answers  []string
	feeds    map[protoreflect.MethodDescriptor][]string
}

func takeRecord(old *installation) record {
	q := old.questions
	r := record{contract: contractOf(old), requests: slices.Concat(q.repeats, q.reads), feeds: map[protoreflect.MethodDescriptor][]string{}}
	for _, request := range r.requests {
		r.answers = append(r.answers, r.ask(old, request))
	}
	for _, method := range r.contract {
		if method.Name() == "WatchEvents" {
			r.feeds[method] = r.follow(old, method, 0)
		}
	}
	r.wantComplete(old.t)
	return r
}

// wantComplete keeps the comparison from passing because nothing was asked, or nothing was there.
func (r record) wantComplete(t *testing.T) {
	for request, method := range r.contract {
		name := string(method.Name())
		isRead := strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "List")
		asked := slices.ContainsFunc(r.requests, func(m proto.Message) bool { return proto.MessageName(m) == request })
		if isRead && !asked && !slices.Contains(unaskedReads, method.Name()) {
			t.Errorf("no story compares %s", method.FullName())
		}
	}
	for n, answer := range r.answers {
		if nothingToCompare.MatchString(answer) {
			t.Errorf("%T{%[1]v} has nothing to compare: %s", r.requests[n], answer)
		}
	}
	for feed, events := range r.feeds {
		if len(events) == 0 {
			t.Errorf("no story has put an event on %s", feed.FullName())
		}
	}
}

// nothingToCompare is an empty answer, or a refusal that says nothing of what is stored.
var nothingToCompare = regexp.MustCompile(`^({("asOfSequence": ?"\d+")?}|refused: (INVALID_ARGUMENT|NOT_FOUND|UNAVAILABLE|INTERNAL))$`)

func (r record) wantSameAnswers(now *installation) {
	for n, request := range r.requests {
		if _, known := r.contract[proto.MessageName(request)]; !known {
			continue
		}
		want := migrated.Replace(r.answers[n])
		diff := cmp.Diff(want, r.ask(now, request))
		if diff != "" {
			now.t.Errorf("%T{%[1]v} (-before +after):\n%s", request, diff)
		}
	}
}

// wantFeedsToGoOn reads each feed from its start, and from where a consumer of the release stopped.
func (r record) wantFeedsToGoOn(now *installation) {
	for feed, before := range r.feeds {
		resumed := r.follow(now, feed, len(before))
		if len(resumed) == 0 {
			now.t.Fatalf("%s has no event from after the upgrade", feed.FullName())
		}
		want, all := slices.Concat(before, resumed), r.follow(now, feed, 0)
		equal(now.t, string(feed.FullName()), all[:min(len(all), len(want))], want)
	}
}
