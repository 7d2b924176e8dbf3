package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

// GraphQL checks a query and its variables against a schema, and that the reply has just what was selected.
func GraphQL(introspectionFile string) (Check, error) {
	schema, err := loadSchema(introspectionFile)
	return func(r *http.Request, body []byte, reply *httptest.ResponseRecorder) (string, error) {
		if !strings.HasSuffix(r.URL.Path, "/graphql.json") {
			return "", nil
		}
		var exchange struct {
			Query     string         `json:"query"`
			Operation string         `json:"operationName"`
			Variables map[string]any `json:"variables"`
			Data      map[string]any `json:"data"`
		}
		if err := cmp.Or(json.Unmarshal(body, &exchange), json.Unmarshal(reply.Body.Bytes(), &exchange)); err != nil {
			return "", err
		}
		document, problems := gqlparser.LoadQueryWithRules(schema, exchange.Query, nil)
		if problems != nil {
			return exchange.Operation, problems
		}
		operation := document.Operations.ForName(exchange.Operation)
		if operation == nil {
			return exchange.Operation, errors.New("the query has no such operation")
		}
		if _, err := validator.VariableValues(schema, operation, exchange.Variables); err != nil || exchange.Data == nil {
			return exchange.Operation, err
		}
		return exchange.Operation, checkObject(schema, operation.SelectionSet, exchange.Data)
	}, err
}

func selected(selections ast.SelectionSet) map[string]*ast.Field {
	fields := map[string]*ast.Field{}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			fields[s.Alias] = s
		case *ast.InlineFragment:
			maps.Copy(fields, selected(s.SelectionSet))
		case *ast.FragmentSpread:
			maps.Copy(fields, selected(s.Definition.SelectionSet))
		}
	}
	return fields
}

func checkObject(schema *ast.Schema, selections ast.SelectionSet, object map[string]any) error {
	fields := selected(selections)
	if len(fields) != len(object) {
		return fmt.Errorf("%v is not the %d fields selected", object, len(fields))
	}
	for name, value := range object {
		if fields[name] == nil {
			return fmt.Errorf("%s was not selected", name)
		} else if err := checkValue(schema, fields[name], fields[name].Definition.Type, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func checkValue(schema *ast.Schema, field *ast.Field, wanted *ast.Type, value any) (err error) {
	definition, fits := schema.Types[wanted.NamedType], false
	switch v := value.(type) {
	case nil:
		fits = !wanted.NonNull
	case []any:
		fits = wanted.Elem != nil
		for i := 0; fits && err == nil && i < len(v); i++ {
			err = checkValue(schema, field, wanted.Elem, v[i])
		}
	case map[string]any:
		fits, err = definition != nil && definition.IsCompositeType(), checkObject(schema, field.SelectionSet, v)
	case bool:
		fits = wanted.NamedType == "Boolean"
	case float64:
		fits = wanted.NamedType == "Int" || wanted.NamedType == "Float"
	case string:
		fits = definition != nil && (definition.EnumValues.ForName(v) != nil || definition.Kind == ast.Scalar && !slices.Contains([]string{"Boolean", "Int", "Float"}, definition.Name))
	}
	if !fits {
		return fmt.Errorf("%v is no %s", value, wanted)
	}
	return err
}
