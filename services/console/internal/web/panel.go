package web

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tallyport/tallyport/pkg/client"
)

const pageSize = 25

// method is a unary call of a service.
type method[Q, R proto.Message] func(context.Context, Q, ...grpc.CallOption) (R, error)

// panel is an answer on its way. A page starts all of its calls at once, and its template waits for
// each as it comes to it, so one that fails spoils only its own part.
type panel[T any] struct {
	done    chan struct{}
	data    T
	problem *problem
	// first and next are the addresses of a list's other pages.
	first, next string
}

func (p *panel[T]) Data() T           { <-p.done; return p.data }
func (p *panel[T]) Problem() *problem { <-p.done; return p.problem }
func (p *panel[T]) First() string     { <-p.done; return p.first }
func (p *panel[T]) Next() string      { <-p.done; return p.next }

func start[T any](v *visit, fill func(*panel[T])) *panel[T] {
	p := &panel[T]{done: make(chan struct{})}
	v.calls.Go(func() {
		defer close(p.done)
		fill(p)
	})
	return p
}

// call starts one call.
func call[Q, R proto.Message](v *visit, do method[Q, R], request Q) *panel[R] {
	return start(v, func(p *panel[R]) {
		var err error
		p.data, err = do(v.ctx, request)
		p.problem = problemOf(request, err)
	})
}

// list starts the call for the page of a list whose token is in the query's field name.
func list[Q proto.Message, R interface {
	proto.Message
	client.Page
}](v *visit, name string, do method[Q, R], request Q) *panel[R] {
	fields := request.ProtoReflect().Descriptor().Fields()
	request.ProtoReflect().Set(fields.ByName("page_token"), protoreflect.ValueOfString(v.Get(name)))
	request.ProtoReflect().Set(fields.ByName("page_size"), protoreflect.ValueOfInt32(pageSize))
	answer := call(v, do, request)
	return start(v, func(p *panel[R]) {
		p.data, p.problem = answer.Data(), answer.Problem()
		if v.Get(name) != "" {
			p.first = v.With(name, "")
		}
		if token := p.data.GetNextPageToken(); token != "" {
			p.next = v.With(name, token)
		}
	})
}

// then makes one panel from another that has loaded.
func then[S, T any](v *visit, from *panel[S], derive func(S) (T, *problem)) *panel[T] {
	return start(v, func(p *panel[T]) {
		if p.problem = from.Problem(); p.problem == nil {
			p.data, p.problem = derive(from.Data())
		}
	})
}

// gather makes a call for each item at once. Those that find nothing are left out.
func gather[I any, Q, R proto.Message](v *visit, items []I, do method[Q, R], request func(I) Q) (found []R, failed *problem) {
	var calls []*panel[R]
	for _, item := range items {
		calls = append(calls, call(v, do, request(item)))
	}
	for _, answer := range calls {
		if problem := answer.Problem(); problem == nil {
			found = append(found, answer.Data())
		} else if !problem.Missing() {
			failed = problem
		}
	}
	return found, failed
}

func each[T, V any](items []T, pick func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = pick(item)
	}
	return values
}
