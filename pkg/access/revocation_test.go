package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"log/slog"
	"math/big"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

var ada = Identity{Subject: "ada", Role: Viewer}

func wantOutcome(t *testing.T, guard *Guard, token, want string) {
	t.Helper()
	got := outcome(guard.Admit(t.Context(), token))
	if !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func revoke(t *testing.T, guard *Guard, keys string, target Target) {
	must(0, Revoke(keys, Revocation{target, time.Now()}))
	must(0, guard.Reload(t.Context()))
}

func only(token string) Target { return Target{Token: must(Inspect(token)).ID} }

func TestRevokingATokenLeavesItsTwinAndRevokingASubjectLeavesLaterOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard, keys, addKey := ownGuard(t)
		sign := addKey()
		must(0, guard.Reload(t.Context()))
		leaked, twin, other := sign(ada), sign(ada), sign(Identity{Subject: `bo "the" rider`, Role: Viewer})
		wantOutcome(t, guard, leaked, "{ada")

		revoke(t, guard, keys, only(leaked))
		wantOutcome(t, guard, leaked, "UNAUTHENTICATED: the token was revoked")
		wantOutcome(t, guard, twin, "{ada")

		revoke(t, guard, keys, Target{Subject: "ada"})
		time.Sleep(time.Second)
		later := sign(ada)
		wantOutcome(t, guard, twin, "revoked")
		wantOutcome(t, guard, later, "{ada")
		wantOutcome(t, guard, other, "{bo")

		revoke(t, guard, keys, Target{Subject: "ada"})
		revoke(t, guard, keys, Target{Subject: `bo "the" rider`})
		wantOutcome(t, guard, later, "revoked")
		wantOutcome(t, guard, other, "revoked")
	})
}

// Key files hold these ids and lines, so a change would bring revoked tokens back.
func TestIDsAndLinesStayAsTheyAreStored(t *testing.T) {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	token := encode(`{"alg":"EdDSA"}`) + "." + encode(`{"sub":"ada"}`) + "." + encode("signature")
	for line, want := range map[string]Target{
		"revoked 2026-06-01T00:00:00Z token 5f841df3f3c03e11ec26542a5c471f7d": only(token),
		`revoked 2026-06-01T00:00:00Z subject "ada"`:                          {Subject: "ada"},
	} {
		got := must(parseRevocation(line))
		if got.Target != want || got.String() != line {
			t.Errorf("%s is read as %+v, want %+v", line, got.Target, want)
		}
	}
}

// respellings are other texts for the same ES256 token. A verifier may take any of them.
func respellings(token string) map[string]string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	cut := strings.LastIndex(token, ".") + 1
	signature := must(base64.RawURLEncoding.DecodeString(token[cut:]))
	s := new(big.Int).SetBytes(signature[32:])
	s.Sub(elliptic.P256().Params().N, s).FillBytes(signature[32:])
	last := len(token) - 1
	return map[string]string{
		"the mirrored signature": token[:cut] + base64.RawURLEncoding.EncodeToString(signature),
		"a spare bit set":        token[:last] + string(alphabet[strings.IndexByte(alphabet, token[last])^1]),
		"padding":                token + "==",
		"a line break":           token[:cut-5] + "\n" + token[cut-5:],
	}
}

func TestAnIssuersTokenIsRevokedHoweverItIsSpelled(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	issuer := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), Algorithm: "ES256"}}, Algorithms: []string{"ES256"}}
	web := httptest.NewServer(issuer)
	defer web.Close()
	issuer.SetIssuer(web.URL)
	issue := func(id string) string {
		standard := jwt.Claims{Issuer: web.URL, Audience: jwt.Audience{"stock"}, Subject: "ada", Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour)), ID: id}
		signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, nil))
		return must(jwt.Signed(signer).Claims(standard).Claims(claims{Role: Viewer}).Serialize())
	}
	t.Chdir(t.TempDir())
	guard := must(NewGuard(Config{OIDCIssuer: web.URL, OIDCAudience: "stock"}, slog.New(slog.DiscardHandler)))
	token, undated := issue(""), issue("another")
	wantOutcome(t, guard, respellings(token)["the mirrored signature"], "{ada")
	wantOutcome(t, guard, respellings(token)["a spare bit set"], "{ada")

	private, public, err := NewKeys()
	must(0, AddToKeyFile(DefaultKeyFile, string(must(public, err))))
	revoke(t, guard, DefaultKeyFile, only(token))

	wantOutcome(t, guard, token, "revoked")
	for name, spelling := range respellings(token) {
		t.Run(name, func(t *testing.T) { wantOutcome(t, guard, spelling, "UNAUTHENTICATED") })
	}
	wantOutcome(t, guard, undated, "{ada")
	revoke(t, guard, DefaultKeyFile, Target{Subject: "ada"})
	wantOutcome(t, guard, undated, "revoked")

	must(0, os.WriteFile("token.key", private, 0o600))
	own := must(Sign(must(ReadSigningKey("token.key")), Identity{Subject: "bo", Role: Admin}, time.Now().Add(time.Hour)))
	wantOutcome(t, guard, own, "takes no tokens from") // nobody told it to trust that file's keys
}

func TestNoDamageToTheKeyFileBringsATokenBack(t *testing.T) {
	withoutRevocations := func(text string) string { return strings.Split(text, "revoked")[0] }
	for name, c := range map[string]struct {
		// damage is nil for a file that is deleted.
		damage  func(text string) string
		problem string
		starts  bool
	}{
		"deleted":          {problem: "no such file"},
		"emptied":          {damage: func(string) string { return "" }, problem: "public keys"},
		"cut short":        {damage: func(text string) string { return text[:len(text)-5] }, problem: "line 7: a token's id is 32"},
		"mistyped":         {damage: strings.NewReplacer("revoked", "revokd").Replace, problem: "line 7: it is not a key"},
		"an unending key":  {damage: strings.NewReplacer("-----END PUBLIC KEY-----\nrevoked", "revoked").Replace, problem: "whole Ed25519"},
		"an older version": {damage: withoutRevocations, problem: "has lost revocations", starts: true},
	} {
		t.Run(name, func(t *testing.T) {
			guard, keys, addKey := ownGuard(t)
			sign := addKey()
			revoked, good := sign(ada), sign(ada)
			revoke(t, guard, keys, only(revoked))
			whole := must(os.ReadFile(keys))

			must(0, os.Remove(keys))
			if c.damage != nil {
				must(0, os.WriteFile(keys, []byte(c.damage(string(whole))), 0o600))
			}

			for range 2 {
				err := guard.Reload(t.Context())
				if err == nil || !strings.Contains(err.Error(), c.problem) || guard.KeyFileStatus() != (KeyFileStatus{Broken: true, Revocations: 1}) {
					t.Errorf("got %v and %+v, want %s", err, guard.KeyFileStatus(), c.problem)
				}
			}
			wantOutcome(t, guard, revoked, "revoked")
			wantOutcome(t, guard, good, "{ada")
			_, err := NewGuard(Config{TokenKeys: keys}, slog.New(slog.DiscardHandler))
			if (err == nil) != c.starts {
				t.Errorf("another replica's start gives %v", err)
			}

			must(0, os.WriteFile(keys, whole, 0o600))
			must(0, guard.Reload(t.Context()))
		})
	}
}

func TestAKeyFileThatWasEditedByHandStillRevokes(t *testing.T) {
	guard, keys, addKey := ownGuard(t)
	sign := addKey()
	first, second := sign(ada), sign(ada)
	edited := "# keys of 2026\r\n\r\n" + strings.ReplaceAll(strings.TrimSpace(string(must(os.ReadFile(keys)))), "\n", "\r\n")
	must(0, os.WriteFile(keys, []byte(edited), 0o600))

	revoke(t, guard, keys, only(first))
	wantOutcome(t, guard, first, "revoked")

	must(0, AddToKeyFile(keys, second+"\n"+Revocation{only(second), time.Now()}.String()))
	err := guard.Reload(t.Context())
	if err == nil || strings.Contains(err.Error(), second) {
		t.Errorf("a pasted token gives %v", err)
	}
	wantOutcome(t, guard, second, "revoked")
}
