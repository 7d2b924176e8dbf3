package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func outcome(pass *Pass, err error) string {
	if err != nil {
		return fmt.Sprint(apierr.ReasonOf(err), ": ", err)
	}
	return fmt.Sprint(pass.Identity)
}

// The issuer is go-oidc's simulation of one.
func TestTokensFromAnIssuer(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	issuer := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), Algorithm: "ES256"}}, Algorithms: []string{"ES256"}}
	var broken atomic.Value
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, broken.Load().(string)) {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		issuer.ServeHTTP(w, r)
	}))
	defer web.Close()
	issuer.SetIssuer(web.URL)
	guard := must(NewGuard(Config{OIDCIssuer: web.URL, OIDCAudience: "stock"}, slog.New(slog.DiscardHandler)))

	type fields = map[string]any
	signed := func(with jose.SigningKey, changes fields) string {
		all := fields{"iss": web.URL, "aud": "stock", "sub": "ada", "exp": time.Now().Add(time.Hour).Unix(), "tallyport_role": "operator"}
		maps.Copy(all, changes)
		maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
		return must(jwt.Signed(must(jose.NewSigner(with, nil))).Claims(all).Serialize())
	}
	token := func(changes fields) string { return signed(jose.SigningKey{Algorithm: jose.ES256, Key: key}, changes) }
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(token(nil), ".")[1] + "."

	for _, c := range []struct{ broken, token, want string }{
		{"well-known", token(nil), "UNAVAILABLE"},
		{"keys", token(nil), "UNAVAILABLE"},
		{"nothing", token(nil), "{ada operator map[]}"},
		{"/", token(fields{"tallyport_channels": "shop"}), "{ada operator map[channel:[shop]]}"},
		{"/", token(fields{"tallyport_warehouses": []string{"a", "b"}}), "{ada operator map[warehouse:[a b]]}"},
		{"/", token(fields{"tallyport_channels": []string{}}), "its channel scope is empty"},
		{"/", token(fields{"tallyport_channels": 7}), "UNAUTHENTICATED"},
		{"/", token(fields{"tallyport_role": nil, "role": "admin"}), `its role "" is not one of`},
		{"/", token(fields{"tallyport_role": "rider", "tallyport_site": "north"}), "needs a site and one rider"},
		{"/", token(fields{"sub": "ada\n"}), "its subject must be"},
		{"/", token(fields{"aud": "mail"}), "expected audience"},
		{"/", token(fields{"exp": 1}), "expired at 1970"},
		{"/", token(fields{"exp": nil}), "expired"},
		{"/", token(fields{"nbf": time.Now().Add(time.Hour).Unix()}), "not before"},
		{"/", token(fields{"iss": ownIssuer}), "takes no tokens from"},
		{"/", unsigned, "not a JWT signed"},
		{"/", signed(jose.SigningKey{Algorithm: jose.HS256, Key: make([]byte, 32)}, nil), "not a JWT signed"},
		{"nothing", signed(jose.SigningKey{Algorithm: jose.ES256, Key: must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}, nil), "UNAUTHENTICATED"},
	} {
		broken.Store(c.broken)
		got := outcome(guard.Admit(t.Context(), c.token))
		// For a moment after a fetch of keys has failed, go-oidc gives its error to the next caller too.
		for deadline := time.Now().Add(10 * time.Second); c.broken == "nothing" && strings.Contains(got, "UNAVAILABLE") && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
			got = outcome(guard.Admit(t.Context(), c.token))
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, c.token) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// ownGuard returns a guard, its file of public keys, and a way to sign with a new key that is added there.
func ownGuard(t *testing.T) (guard *Guard, keys string, addKey func() func(Identity) string) {
	keys = filepath.Join(t.TempDir(), "token.pub")
	addKey = func() func(Identity) string {
		private, public, err := NewKeys()
		path := filepath.Join(t.TempDir(), "token.key")
		before, _ := os.ReadFile(keys)
		must(0, os.WriteFile(path, must(private, err), 0o600))
		must(0, os.WriteFile(keys, append(before, public...), 0o600))
		return func(id Identity) string { return must(Sign(must(ReadSigningKey(path)), id, time.Now().Add(time.Hour))) }
	}
	addKey()
	return must(NewGuard(Config{TokenKeys: keys}, slog.New(slog.DiscardHandler))), keys, addKey
}

func TestAKeyIsReplacedWithoutARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard, keys, addKey := ownGuard(t)
		want := func(token, want string) {
			t.Helper()
			if got := outcome(guard.Admit(t.Context(), token)); !strings.Contains(got, want) {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
		old := addKey()(Identity{Subject: "ada", Role: Viewer})
		must(0, guard.Reload(t.Context()))
		want(old, "{ada viewer")

		must(0, os.WriteFile(keys, []byte("half written"), 0o600))
		if guard.Reload(t.Context()) == nil {
			t.Error("a broken file is not reported")
		}
		want(old, "{ada viewer")

		must(0, os.Remove(keys))
		fresh := addKey()(Identity{Subject: "ada", Role: Viewer})
		must(0, guard.Reload(t.Context()))
		want(old, "UNAUTHENTICATED")
		want(fresh, "{ada viewer")
		time.Sleep(time.Hour + time.Second)
		want(fresh, "expired")
	})
}

func TestACallerHasOneShareHoweverManyTokens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard, _, addKey := ownGuard(t)
		sign := addKey()
		must(0, guard.Reload(t.Context()))
		pass := func(rider, site string) *Pass {
			return must(guard.Admit(t.Context(), sign(Identity{Subject: caller.ID(rider), Role: Rider, Scope: Scope{BySite: {site}, ByRider: {rider}}})))
		}
		allowed := func(try func() error) (n int) {
			for ; n < 1000 && try() == nil; n++ {
			}
			return n
		}
		first, second, other := pass("ada", "north"), pass("ada", "south"), pass("bo", "north")
		got := []int{allowed(first.Call), allowed(second.Call), allowed(other.Call)}
		time.Sleep(time.Second)
		done := must(first.OpenStream())
		open := func() error { _, err := second.OpenStream(); return err }
		got = append(got, allowed(second.Call), allowed(open))
		done()
		if got = append(got, allowed(open)); fmt.Sprint(got) != "[40 0 40 20 31 1]" {
			t.Errorf("got %v", got)
		}

		time.Sleep(3 * recheckInterval)
		pass("cy", "north")
		if len(guard.passes) != 1 || len(guard.shares) != 1 {
			t.Errorf("%d passes and %d shares are kept for one caller", len(guard.passes), len(guard.shares))
		}
	})
}
