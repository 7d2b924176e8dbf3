package spec

import (
	"bytes"
	"net/http"
	"net/http/httptest"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Uploads checks the body of each PUT against a JSON Schema, as the operation "upload", and leaves other calls to rest.
func Uploads(file string, rest Check) (Check, error) {
	schema, err := jsonschema.NewCompiler().Compile(file)
	if err != nil {
		return nil, err
	}
	return func(r *http.Request, body []byte, reply *httptest.ResponseRecorder) (string, error) {
		if r.Method != http.MethodPut {
			return rest(r, body, reply)
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
		if err != nil {
			return "upload", err
		}
		return "upload", schema.Validate(document)
	}, nil
}
