package api

import (
	"context"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

func (s *Server) CreateSite(ctx context.Context, req *dispatchv1.CreateSiteRequest) (*dispatchv1.CreateSiteResponse, error) {
	site := task.Site{ID: task.SiteID(req.GetSite().GetId()), Name: req.GetSite().GetName()}
	return &dispatchv1.CreateSiteResponse{Site: wire.Site(site)}, s.Store.CreateSite(ctx, site)
}

func (s *Server) ListSites(ctx context.Context, req *dispatchv1.ListSitesRequest) (*dispatchv1.ListSitesResponse, error) {
	p, err := page.Parse[task.SiteID](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Sites(ctx, p)
	if err != nil {
		return nil, err
	}
	sites, next, err := page.Cut(p, listed.Items, func(site task.Site) task.SiteID { return site.ID }, wire.Site)
	return &dispatchv1.ListSitesResponse{Sites: sites, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func parseRider(message *dispatchv1.Rider) (task.RiderKey, task.Profile) {
	return task.RiderKey{Site: task.SiteID(message.GetSiteId()), ID: task.RiderID(message.GetId())},
		task.Profile{Name: message.GetName(), OnShift: message.OnShift == nil || message.GetOnShift(), Capacity: message.GetCapacity()}
}

func (s *Server) RegisterRider(ctx context.Context, req *dispatchv1.RegisterRiderRequest) (*dispatchv1.RegisterRiderResponse, error) {
	key, profile := parseRider(req.GetRider())
	rider, err := s.Store.EditRider(ctx, key, "", func(current *task.Rider) (task.Profile, error) {
		if current != nil && current.Profile != profile {
			return profile, &apierr.ExistsError{Kind: "rider", ID: string(key.ID)}
		}
		return profile, nil
	})
	return &dispatchv1.RegisterRiderResponse{Rider: wire.Rider(rider)}, err
}

func (s *Server) SetRider(ctx context.Context, req *dispatchv1.SetRiderRequest) (*dispatchv1.SetRiderResponse, error) {
	edit, err := mask.Read("rider", req.GetRider(), req.GetUpdateMask(), "site_id", "id")
	if err != nil {
		return nil, err
	}
	key, _ := parseRider(req.GetRider())
	rider, err := s.Store.EditRider(ctx, key, req.GetRider().GetEtag(), func(current *task.Rider) (task.Profile, error) {
		if current == nil {
			return task.Profile{}, key.NotFound()
		}
		merged, err := edit.Apply(wire.Rider(*current))
		_, profile := parseRider(merged)
		return profile, err
	})
	return &dispatchv1.SetRiderResponse{Rider: wire.Rider(rider)}, err
}

func (s *Server) GetRider(ctx context.Context, req *dispatchv1.GetRiderRequest) (*dispatchv1.GetRiderResponse, error) {
	rider, err := s.Store.Rider(ctx, riderKey(req))
	return &dispatchv1.GetRiderResponse{Rider: wire.Rider(rider)}, err
}

func (s *Server) ListRiders(ctx context.Context, req *dispatchv1.ListRidersRequest) (*dispatchv1.ListRidersResponse, error) {
	site := task.SiteID(req.GetSiteId())
	p, err := parseList[task.RiderID](ctx, s, req, task.RiderKey{Site: site})
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Riders(ctx, p, site)
	if err != nil {
		return nil, err
	}
	riders, next, err := page.Cut(p, listed.Items, func(r task.Rider) task.RiderID { return r.ID }, wire.Rider)
	return &dispatchv1.ListRidersResponse{Riders: riders, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
