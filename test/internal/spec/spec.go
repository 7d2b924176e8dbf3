// Package spec checks HTTP exchanges against a platform's own specification.
package spec

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
)

// Check returns the name of an exchange's operation, and how it departs from the specification.
type Check func(r *http.Request, body []byte, reply *httptest.ResponseRecorder) (operation string, err error)

// Around has every exchange with a handler checked.
func (c Check) Around(report func(operation string, err error)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, err := io.ReadAll(r.Body)
			if err != nil { // the client has left
				return
			}
			reply := httptest.NewRecorder()
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(reply, r)
			r.Body = io.NopCloser(bytes.NewReader(body))
			report(c(r, body, reply))
			maps.Copy(w.Header(), reply.Header())
			w.WriteHeader(reply.Code)
			_, _ = w.Write(reply.Body.Bytes())
		})
	}
}
