package api

import (
	"context"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) ResolveKit(ctx context.Context, req *skumappingv1.ResolveKitRequest) (*skumappingv1.ResolveKitResponse, error) {
	var fields apierr.Fields
	master := fields.Master(req.GetSku(), "sku")
	if err := fields.Err(); err != nil {
		return nil, err
	}
	resolved, err := s.Store.ResolveKit(ctx, master)
	if err != nil {
		return nil, err
	}
	return &skumappingv1.ResolveKitResponse{
		Recipe:     wire.Items(resolved.Recipe, 1),
		InnerKits:  wire.Kits(resolved.Inner),
		ChangeTime: stamp.Proto(resolved.Changed),
	}, nil
}
