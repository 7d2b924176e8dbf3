package server

import (
	"cmp"
	"context"
	"strings"

	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
)

// visitor is who makes a call, and what it may do there. Without a pass it may do anything.
type visitor struct {
	id    caller.ID
	token string
	pass  *access.Pass
	rule  access.Rule
}

// inProcess stands for the token of a service that calls one beside it.
var inProcess = access.Identity{Role: access.Service}

// identify checks everything about a call that does not depend on its request.
func identify(ctx context.Context, guard *access.Guard, method string) (v visitor, err error) {
	if guard == nil {
		v.id, err = statedName(ctx, caller.Anonymous)
		return v, err
	}
	authorization := header(ctx, "authorization")
	if from, _ := peer.FromContext(ctx); authorization == "" && from != nil && from.Addr.Network() == inProcessNetwork {
		if v.id, err = statedName(ctx, caller.System); err == nil {
			_, err = inProcess.Authorise(method)
		}
		return v, err
	}
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return v, &access.TokenError{Problem: "this call needs a token, in the header \"authorization: Bearer TOKEN\""}
	}
	if v.pass, err = guard.Admit(ctx, token); err != nil {
		return v, err
	}
	v.id, v.token = v.pass.Subject, token
	if err := v.pass.Call(); err != nil || isReflection(method) {
		return v, err
	}
	if v.rule, err = v.pass.Authorise(method); err == nil && v.pass.Role == access.Service {
		v.id, err = statedName(ctx, v.id)
	}
	return v, err
}

func header(ctx context.Context, name string) string {
	return cmp.Or(metadata.ValueFromIncomingContext(ctx, name)...)
}

func statedName(ctx context.Context, otherwise caller.ID) (caller.ID, error) {
	id := cmp.Or(caller.ID(header(ctx, caller.Header)), caller.ID(header(ctx, caller.BinaryHeader)), otherwise)
	if err := id.Check(); err != nil {
		return "", apierr.Invalid(caller.Header, "%v", err)
	}
	return id, nil
}

// check validates a request, and keeps it within the visitor's scope.
func (v visitor) check(ctx context.Context, handler any, request proto.Message) error {
	if v.pass == nil || len(v.pass.Scope) == 0 {
		return apierr.Validate(request)
	}
	outside := v.rule.Confine(request, v.pass.Scope) // first, since it fills in fields
	if err := cmp.Or(apierr.Validate(request), outside); err != nil {
		return err
	}
	checker, _ := handler.(access.TargetChecker)
	return v.rule.CheckTarget(ctx, checker, request, v.pass.Scope)
}

// outlast returns why the visitor's token is no longer good, or nil once ctx ends.
func (v visitor) outlast(ctx context.Context, guard *access.Guard) (err error) {
	pass := v.pass
	for err == nil {
		due := pass.AwaitRecheck(ctx)
		if !due {
			return nil
		}
		pass, err = guard.Admit(ctx, v.token)
	}
	return err
}
