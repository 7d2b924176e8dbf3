package simulator

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// maxQueryCost is the most that Shopify lets one query ask for, and mutationCost what a mutation costs.
const maxQueryCost, mutationCost = 1000, 10

// nullable has the fields that Shopify's schema lets be null, of those that can fail here.
var nullable = []string{
	"order", "fulfillment", "fulfillmentOrder", "sku", "cancelledAt", "displayFinancialStatus",
	"shippingAddress", "shippingLine", "location", "retailLocation", "variant", "variants",
}

// failure stands in an answer for a field that cannot be resolved.
type failure struct{ code, message string }

// paged stands for a list that takes the arguments first and after.
type paged []object

// operation is a GraphQL operation with its variables. There is no schema here, so an answer has all
// that may be asked for, and the operation picks from it.
type operation struct {
	*ast.OperationDefinition
	fragments ast.FragmentDefinitionList
	variables map[string]json.RawMessage
	errors    []object
}

// documents holds each query text parsed, since a client sends the same few again and again.
var documents sync.Map

func readOperation(body []byte) (*operation, error) {
	var request struct {
		Query     string                     `json:"query"`
		Name      string                     `json:"operationName"`
		Variables map[string]json.RawMessage `json:"variables"`
	}
	err := json.Unmarshal(body, &request)
	if err != nil {
		return nil, err
	}
	parsed, known := documents.Load(request.Query)
	if !known {
		parsed, err = parser.ParseQuery(&ast.Source{Input: request.Query})
		if err != nil {
			return nil, err
		}
		documents.Store(request.Query, parsed)
	}
	document := parsed.(*ast.QueryDocument)
	definition := document.Operations.ForName(request.Name)
	if definition == nil {
		return nil, fmt.Errorf("there is no operation %q", request.Name)
	}
	return &operation{OperationDefinition: definition, fragments: document.Fragments, variables: request.Variables}, nil
}

func (o *operation) fields(selections ast.SelectionSet) (fields []*ast.Field) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			fields = append(fields, s)
		case *ast.InlineFragment:
			fields = append(fields, o.fields(s.SelectionSet)...)
		case *ast.FragmentSpread:
			fields = append(fields, o.fields(o.fragments.ForName(s.Name).SelectionSet)...)
		}
	}
	return fields
}

// argument reads one that is a variable or a number. One that is left out leaves into as it is.
func (o *operation) argument(field *ast.Field, name string, into any) {
	given := field.Arguments.ForName(name)
	if given == nil {
		return
	}
	text := json.RawMessage(given.Value.Raw)
	if given.Value.Kind == ast.Variable {
		text = o.variables[given.Value.Raw]
	}
	_ = json.Unmarshal(text, into) // a variable may be left out too
}

// cost is what the operation must have room for, by the published rule: a point for each object that it
// could return, and two for a connection.
func (o *operation) cost() int {
	if o.Operation == ast.Mutation {
		return mutationCost
	}
	return o.costOf(o.SelectionSet)
}

func (o *operation) costOf(selections ast.SelectionSet) (points int) {
	for _, field := range o.fields(selections) {
		if len(field.SelectionSet) == 0 || field.Name == "pageInfo" {
			continue
		}
		size, ids := 1, []string(nil)
		o.argument(field, "first", &size)
		o.argument(field, "ids", &ids)
		size = max(size, len(ids))
		if slices.ContainsFunc(o.fields(field.SelectionSet), func(f *ast.Field) bool { return f.Name == "nodes" }) {
			points += 2 + size*o.costOf(field.SelectionSet)
		} else {
			points += size * (1 + o.costOf(field.SelectionSet))
		}
	}
	return points
}

// answer picks what is asked for from data. A failure nulls the nearest field around it that may be null.
func (o *operation) answer(data object) object {
	picked, _ := o.pick(&ast.Field{SelectionSet: o.SelectionSet}, data, nil)
	if o.errors == nil {
		return object{"data": picked}
	}
	return object{"data": picked, "errors": o.errors}
}

func (o *operation) pick(field *ast.Field, value any, path []any) (picked any, resolved bool) {
	switch v := value.(type) {
	case failure:
		o.errors = append(o.errors, object{"message": v.message, "path": path, "extensions": object{"code": v.code}})
		return nil, false
	case paged:
		var size int
		var after string
		o.argument(field, "first", &size)
		o.argument(field, "after", &after)
		nodes, next := page(v, after, size)
		return o.pick(field, object{"pageInfo": pageInfo(next), "nodes": nodes}, path)
	case []object:
		return o.pickEach(field, v, path)
	case object:
		return o.pickFields(field, v, path)
	default:
		return value, true
	}
}

func (o *operation) pickEach(field *ast.Field, all []object, path []any) (any, bool) {
	size := len(all)
	o.argument(field, "first", &size)
	list := []any{}
	for i, element := range all[:min(size, len(all))] {
		picked, resolved := o.pick(field, element, append(slices.Clip(path), i))
		if !resolved && field.Arguments.ForName("ids") == nil {
			return nil, false
		}
		list = append(list, picked)
	}
	return list, true
}

func (o *operation) pickFields(field *ast.Field, whole object, path []any) (any, bool) {
	if whole == nil {
		return nil, true
	}
	picked := object{}
	for _, child := range o.fields(field.SelectionSet) {
		value, resolved := o.pick(child, whole[child.Name], append(slices.Clip(path), child.Alias))
		if !resolved && !slices.Contains(nullable, child.Name) {
			return nil, false
		}
		picked[child.Alias] = value
	}
	return picked, true
}
