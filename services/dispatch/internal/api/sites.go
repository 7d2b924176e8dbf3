package api

import (
	"context"

	"github.com/tallyport/tallyport/pkg/access"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

func parseSite(message *dispatchv1.Site) task.Site {
	site := task.Site{ID: task.SiteID(message.GetId()), Name: message.GetName()}
	for _, id := range message.GetWarehouseIds() {
		site.Warehouses = append(site.Warehouses, task.WarehouseID(id))
	}
	return site
}

// checkWarehouses refuses a warehouse that inventory does not have, or that is not the caller's to give.
func (s *Server) checkWarehouses(ctx context.Context, site task.Site) error {
	if scope := access.ScopeFrom(ctx); len(scope) > 0 && len(site.Warehouses) > 0 {
		return scope.Refuse(access.BySite, "a site cannot choose its own warehouses")
	}
	for _, id := range site.Warehouses {
		known, err := s.Writer.HasWarehouse(ctx, id)
		if err != nil {
			return err
		}
		if !known {
			return &apierr.NotFoundError{Kind: "warehouse", ID: string(id)}
		}
	}
	return nil
}

func (s *Server) CreateSite(ctx context.Context, req *dispatchv1.CreateSiteRequest) (*dispatchv1.CreateSiteResponse, error) {
	site := parseSite(req.GetSite())
	if err := s.checkWarehouses(ctx, site); err != nil {
		return nil, err
	}
	site, err := s.Store.CreateSite(ctx, site)
	return &dispatchv1.CreateSiteResponse{Site: wire.Site(site)}, err
}

func (s *Server) SetSite(ctx context.Context, req *dispatchv1.SetSiteRequest) (*dispatchv1.SetSiteResponse, error) {
	edit, err := mask.Read("site", req.GetSite(), req.GetUpdateMask(), "id")
	if err != nil {
		return nil, err
	}
	// What the edit sets does not depend on the stored site, so inventory is asked before the lock.
	sent, err := edit.Apply(new(dispatchv1.Site))
	if err != nil {
		return nil, err
	}
	wanted := parseSite(sent)
	if err := s.checkWarehouses(ctx, wanted); err != nil {
		return nil, err
	}
	site, err := s.Store.EditSite(ctx, wanted.ID, req.GetSite().GetEtag(), func(current task.Site) (task.Site, error) {
		merged, err := edit.Apply(wire.Site(current))
		return parseSite(merged), err
	})
	return &dispatchv1.SetSiteResponse{Site: wire.Site(site)}, err
}

func (s *Server) GetSite(ctx context.Context, req *dispatchv1.GetSiteRequest) (*dispatchv1.GetSiteResponse, error) {
	site, err := s.Store.Site(ctx, task.SiteID(req.GetSiteId()))
	return &dispatchv1.GetSiteResponse{Site: wire.Site(site)}, err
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
