package api

import (
	"cmp"
	"context"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

func (s *Server) CreateProduct(ctx context.Context, req *skumappingv1.CreateProductRequest) (*skumappingv1.CreateProductResponse, error) {
	wanted, err := parseProduct(req.GetProduct())
	if err := cmp.Or(err, checkCurrency(req.GetProduct())); err != nil {
		return nil, err
	}
	product, unknown, err := s.Store.EditProduct(ctx, wanted.SKU, "", func(current catalog.Product) (catalog.Product, error) {
		if current.Revision != 0 && len(mask.Changed(wire.Product(current), wire.Product(wanted), "etag")) > 0 {
			return current, &apierr.ExistsError{Kind: "product", ID: string(wanted.SKU)}
		}
		return wanted, nil
	})
	if err != nil {
		return nil, err
	}
	return &skumappingv1.CreateProductResponse{Product: wire.Product(product), UnknownSkus: s.nameUnknown(ctx, unknown)}, nil
}

func (s *Server) SetProduct(ctx context.Context, req *skumappingv1.SetProductRequest) (*skumappingv1.SetProductResponse, error) {
	var fields apierr.Fields
	update := req.GetProduct()
	master := fields.Master(update.GetSku(), "product.sku")
	edit, err := mask.Read("product", update, req.GetUpdateMask(), "sku")
	if err := cmp.Or(err, fields.Err(), checkCurrency(update)); err != nil {
		return nil, err
	}
	product, unknown, err := s.Store.EditProduct(ctx, master, update.GetEtag(), func(current catalog.Product) (catalog.Product, error) {
		if edit.Partial() && current.Revision == 0 {
			return current, &apierr.NotFoundError{Kind: "product", ID: string(master)}
		}
		merged, err := edit.Apply(wire.Product(current))
		if err != nil {
			return current, err
		}
		return parseProduct(merged)
	})
	if err != nil {
		return nil, err
	}
	return &skumappingv1.SetProductResponse{Product: wire.Product(product), UnknownSkus: s.nameUnknown(ctx, unknown)}, nil
}

// checkCurrency looks only at what was sent, so that a stored code cannot block other edits.
func checkCurrency(product *skumappingv1.Product) error {
	var fields apierr.Fields
	fields.Currency(product.GetDeclaredValue().GetCurrency(), "product.declared_value.currency")
	return fields.Err()
}

func (s *Server) GetProduct(ctx context.Context, req *skumappingv1.GetProductRequest) (*skumappingv1.GetProductResponse, error) {
	var fields apierr.Fields
	master := fields.Master(req.GetSku(), "sku")
	if err := fields.Err(); err != nil {
		return nil, err
	}
	product, err := s.Store.Product(ctx, master)
	if err != nil {
		return nil, err
	}
	return &skumappingv1.GetProductResponse{Product: wire.Product(product)}, nil
}

func (s *Server) ListProducts(ctx context.Context, req *skumappingv1.ListProductsRequest) (*skumappingv1.ListProductsResponse, error) {
	p, err := page.Parse[sku.Master](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Products(ctx, p)
	if err != nil {
		return nil, err
	}
	products, next, err := page.Cut(p, listed.Items, func(p catalog.Product) sku.Master { return p.SKU }, wire.Product)
	return &skumappingv1.ListProductsResponse{Products: products, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) IdentifyProducts(ctx context.Context, req *skumappingv1.IdentifyProductsRequest) (*skumappingv1.IdentifyProductsResponse, error) {
	var fields apierr.Fields
	codes := make([]sku.Master, len(req.GetCodes()))
	for i, code := range req.GetCodes() {
		codes[i] = fields.Master(code, "codes[%d]", i)
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	identities, err := s.Store.Identify(ctx, catalog.WarehouseID(req.GetWarehouseId()), codes)
	response := new(skumappingv1.IdentifyProductsResponse)
	for _, id := range identities {
		response.Matches = append(response.Matches, &skumappingv1.IdentifyProductsResponse_Match{
			IsProduct: id.IsProduct, ItemCodeOf: string(id.ItemCodeOf), DeclaredValue: id.DeclaredValue.Proto(),
			WeightGrams: id.WeightGrams, Size: wire.Size(id.Size),
		})
	}
	return response, err
}
