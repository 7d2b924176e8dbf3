package platform

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Scope is something that a platform has to allow an app: a scope, a role or a permission.
type Scope struct {
	// Name is the platform's own.
	Name string
	// Purpose reads on after "for".
	Purpose string
	// Required means that figures or orders do not work without it.
	Required bool
	// Within are wider scopes that include it.
	Within []string
}

// Granted is the names of an app's scopes, with commas. It is empty if they are not known.
type Granted string

// Grant lists the scopes of an app, which may have none.
func Grant(names []string) Granted { return Granted(strings.Join(names, ",") + ",") }

// Missing returns those of the wanted scopes that the app is known to lack.
func (g Granted) Missing(wanted []Scope) (missing []Scope) {
	if g == "" {
		return nil
	}
	names := strings.Split(string(g), ",")
	has := func(name string) bool { return slices.Contains(names, name) }
	for _, scope := range wanted {
		if !has(scope.Name) && !slices.ContainsFunc(scope.Within, has) {
			missing = append(missing, scope)
		}
	}
	return missing
}

// Access is what a platform says of an authorisation. What it does not say is zero.
type Access struct {
	Scopes Granted
	Expiry time.Time
}

// Inspector is a platform that has to be asked, since its tokens do not say.
type Inspector interface {
	Inspect(ctx context.Context) (Access, error)
}
