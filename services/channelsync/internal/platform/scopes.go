package platform

import (
	"context"
	"errors"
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
	// Required means that no shop is connected without it.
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

// Probe finds an app's scopes on a platform that does not list them, by a call that needs each. A scope
// is missing only if its call is denied. One that fails otherwise proves nothing, unless the token is refused.
func Probe(scopes []Scope, call func(Scope) error) (Granted, error) {
	var names []string
	for _, scope := range scopes {
		err := call(scope)
		if errors.Is(err, ErrToken) || errors.Is(err, ErrCredentials) {
			return "", err
		}
		_, denied := errors.AsType[*Denied](err)
		if !denied {
			names = append(names, scope.Name)
		}
	}
	return Grant(names), nil
}
