package web

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/console/internal/words"
)

// visit is one request. What it exports is for the templates.
type visit struct {
	*console
	*client.Client
	ctx   context.Context
	w     http.ResponseWriter
	r     *http.Request
	calls sync.WaitGroup

	Language words.Language
	// User is nil where nobody signs in.
	User *access.Identity
}

// Get returns a field of the query or the form. No id starts or ends with a space.
func (v *visit) Get(name string) string { return strings.TrimSpace(v.r.Form.Get(name)) }

// Here is the page's own address.
func (v *visit) Here() string {
	if v.r.Method == http.MethodPost {
		return local(v.Get("back"))
	}
	return address(v.r.URL.Path, v.query())
}

// With is the page's address with one field of its query changed. The old "page" goes, since a
// page token holds only for the filters that it came with.
func (v *visit) With(name, value string) string {
	query := v.query()
	query.Del("page")
	query.Set(name, value)
	return address(v.r.URL.Path, query)
}

// query is a copy of the page's query, without the note of what was last done.
func (v *visit) query() url.Values {
	query := v.r.URL.Query()
	query.Del("done")
	return query
}

// In reports whether the page is in the section at path.
func (v *visit) In(path string) bool {
	return v.r.URL.Path == path || path != "/" && strings.HasPrefix(v.r.URL.Path, path)
}

// may reports whether the user's role and scope allow a method. It only hides forms: the services decide.
func (v *visit) may(method string) bool {
	if v.User == nil {
		return true
	}
	_, err := v.User.Authorise(method)
	return err == nil
}

// link is a path with a query of names and values.
func link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return address(path, query)
}

func address(path string, query url.Values) string {
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// local keeps an address that came with a form on this site.
func local(back string) string {
	parsed, err := url.Parse(back)
	if err != nil {
		return "/"
	}
	return address("/"+strings.TrimLeft(parsed.Path, `/\`), parsed.Query())
}
