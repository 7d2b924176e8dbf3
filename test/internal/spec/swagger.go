package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// Swagger checks against Swagger 2.0 files. It refuses undeclared parameters and fields too, and
// passes over a path that the files do not have.
func Swagger(files []string) (Check, error) {
	mux, routes := http.NewServeMux(), map[string]*routers.Route{}
	for _, file := range files {
		var old openapi2.T
		text, err := os.ReadFile(file)
		if err := cmp.Or(err, json.Unmarshal(text, &old)); err != nil {
			return nil, err
		}
		document, err := openapi2conv.ToV3(&old)
		if err != nil {
			return nil, err
		}
		for _, schema := range document.Components.Schemas {
			if len(schema.Value.Properties) > 0 {
				schema.Value.WithoutAdditionalProperties()
			}
		}
		for path, item := range document.Paths.Map() {
			for method, operation := range item.Operations() {
				for _, parameter := range operation.Parameters {
					parameter.Value.Explode = new(false) // the conversion loses that lists are comma-separated
				}
				routes[method+" "+path] = &routers.Route{Spec: document, Path: path, PathItem: item, Method: method, Operation: operation}
				mux.HandleFunc(method+" "+path, func(http.ResponseWriter, *http.Request) {})
			}
		}
	}
	return func(r *http.Request, _ []byte, reply *httptest.ResponseRecorder) (string, error) {
		mux.ServeHTTP(httptest.NewRecorder(), r) // which sets the pattern and its values
		if route := routes[r.Pattern]; route != nil {
			return fmt.Sprint(route.Operation.OperationID, " ", reply.Code), checkRoute(route, r, reply)
		}
		return "", nil
	}, nil
}

func checkRoute(route *routers.Route, r *http.Request, reply *httptest.ResponseRecorder) error {
	for name := range r.URL.Query() {
		if route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("there is no parameter %s", name)
		}
	}
	request := &openapi3filter.RequestValidationInput{Request: r, Route: route, PathParams: map[string]string{}, Options: &openapi3filter.Options{SkipSettingDefaults: true}}
	for part := range strings.SplitSeq(route.Path, "/") {
		request.PathParams[strings.Trim(part, "{}")] = r.PathValue(strings.Trim(part, "{}"))
	}
	response := &openapi3filter.ResponseValidationInput{RequestValidationInput: request, Status: reply.Code, Header: reply.Header(), Options: &openapi3filter.Options{IncludeResponseStatus: true}}
	return cmp.Or(openapi3filter.ValidateRequest(r.Context(), request), openapi3filter.ValidateResponse(r.Context(), response.SetBodyBytes(reply.Body.Bytes())))
}
