package spec

import (
	"compress/gzip"
	"encoding/json"
	"os"

	"github.com/vektah/gqlparser/v2/ast"
)

type (
	typeRef struct {
		Kind   string   `json:"kind"`
		Name   string   `json:"name"`
		OfType *typeRef `json:"ofType"`
	}
	member struct {
		Name    string   `json:"name"`
		Type    *typeRef `json:"type"`
		Args    []member `json:"args"`
		Default *string  `json:"defaultValue"`
	}
	introspection struct {
		Query    typeRef `json:"queryType"`
		Mutation typeRef `json:"mutationType"`
		Types    []struct {
			typeRef
			Fields   []member  `json:"fields"`
			Inputs   []member  `json:"inputFields"`
			Values   []member  `json:"enumValues"`
			Possible []typeRef `json:"possibleTypes"`
		} `json:"types"`
		Directives []struct {
			member
			Locations []ast.DirectiveLocation `json:"locations"`
		} `json:"directives"`
	}
)

// loadSchema reads a gzipped GraphQL introspection result.
func loadSchema(path string) (*ast.Schema, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var result struct {
		Data struct {
			Schema introspection `json:"__schema"`
		} `json:"data"`
	}
	err = json.NewDecoder(unpacked).Decode(&result)
	return result.Data.Schema.schema(), err
}

func (in introspection) schema() *ast.Schema {
	s := &ast.Schema{Types: map[string]*ast.Definition{}, Directives: map[string]*ast.DirectiveDefinition{}, PossibleTypes: map[string][]*ast.Definition{}}
	for _, t := range in.Types {
		d := &ast.Definition{Kind: ast.DefinitionKind(t.Kind), Name: t.Name}
		for _, f := range append(t.Fields, t.Inputs...) {
			d.Fields = append(d.Fields, &ast.FieldDefinition{Name: f.Name, Type: f.Type.convert(), Arguments: f.arguments(), DefaultValue: f.defaultValue()})
		}
		for _, v := range t.Values {
			d.EnumValues = append(d.EnumValues, &ast.EnumValueDefinition{Name: v.Name})
		}
		s.Types[t.Name] = d
	}
	for _, t := range in.Types {
		for _, possible := range append(t.Possible, t.typeRef) {
			if definition := s.Types[possible.Name]; definition != nil { // Shopify names some that it does not define
				s.AddPossibleType(t.Name, definition)
			}
		}
	}
	for _, d := range in.Directives {
		s.Directives[d.Name] = &ast.DirectiveDefinition{Name: d.Name, Arguments: d.arguments(), Locations: d.Locations}
	}
	s.Query, s.Mutation = s.Types[in.Query.Name], s.Types[in.Mutation.Name]
	return s
}

func (m member) arguments() (all ast.ArgumentDefinitionList) {
	for _, a := range m.Args {
		all = append(all, &ast.ArgumentDefinition{Name: a.Name, Type: a.Type.convert(), DefaultValue: a.defaultValue()})
	}
	return all
}

// defaultValue only says whether there is one.
func (m member) defaultValue() *ast.Value {
	if m.Default == nil {
		return nil
	}
	return &ast.Value{Raw: *m.Default, Kind: ast.StringValue}
}

func (t *typeRef) convert() *ast.Type {
	switch t.Kind {
	case "NON_NULL":
		inner := t.OfType.convert()
		inner.NonNull = true
		return inner
	case "LIST":
		return ast.ListType(t.OfType.convert(), nil)
	default:
		return ast.NamedType(t.Name, nil)
	}
}
