package api

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// give applies a SetConnection to a Shopee connection at the URL "here".
func give(stored platform.Credentials, given *channelsyncv1.Credentials, url string, paths ...string) (platform.Credentials, error) {
	_, edit, err := readConnectionEdit(&channelsyncv1.SetConnectionRequest{Connection: shopeeAt(url), Credentials: given, UpdateMask: &fieldmaskpb.FieldMask{Paths: paths}})
	if err != nil {
		return stored, err
	}
	return edit.apply(stored, connection.Shopee{BaseURL: "here"}, connection.Shopee{BaseURL: url}, time.Now())
}

func TestAChangedKeyKeepsTheRotatedRefreshToken(t *testing.T) {
	// A step gives "key/refresh token/access token", perhaps with a mask. "ask" begins a refresh, and "get" stores its r2.
	for name, story := range map[string]string{
		"alone":                             "k1/r1/, ask, get, k2//",
		"with the first token":              "k1/r1/, ask, get, k2/r1/",
		"with a mask":                       "k1/r1/, ask, get, k2/r1/ credentials",
		"replacing all":                     "k1/r1/, ask, get, k2/r1/ *",
		"twice":                             "k1/r1/, ask, get, k3/r1/, k2/r1/",
		"during a refresh":                  "k1/r1/, ask, k2/r1/, get",
		"during a refresh, with a mask":     "k1/r1/a1, ask, k2/r1/ credentials, get",
		"without the first access token":    "k1/r1/a1, ask, get, k2/r1/",
		"with an access token":              "k1/r1/, ask, get, k2/r1/a1",
		"after a cleared access token":      "k1/r1/, ask, get, // credentials.access_token, k2/r1/",
		"with an earlier authorisation's":   "k1/r0/, ask, get, /r1/, ask, get, k2/r0/",
		"after a refused change of its URL": "k1/r1/, ask, get, move, k2//",
	} {
		var stored, asked platform.Credentials
		for step := range strings.SplitSeq(story, ", ") {
			var err error
			switch words := strings.Fields(step); step {
			case "ask":
				asked = stored
			case "get":
				if stored.Origin == asked.Origin {
					stored = stored.Refreshed(platform.Tokens{RefreshToken: "r2", AccessToken: "a2"})
				}
			case "move":
				stored, _ = give(stored, &channelsyncv1.Credentials{Secret: "secret-k2", RefreshToken: "r1"}, "there")
			default:
				parts := strings.Split(words[0], "/")
				given := &channelsyncv1.Credentials{Secret: strings.Replace(parts[0], "k", "secret-k", 1), RefreshToken: parts[1], AccessToken: parts[2]}
				stored, err = give(stored, given, "here", words[1:]...)
			}
			if err != nil {
				t.Fatalf("%s: %s: %v", name, step, err)
			}
		}
		if stored.Secret != "secret-k2" || stored.RefreshToken != "r2" {
			t.Errorf("%s: it ends with %s and %s", name, stored.Secret, stored.RefreshToken)
		}
	}
}

func TestASecretsDateGoesWithItsSecret(t *testing.T) {
	june, december := time.Date(2027, 6, 1, 0, 0, 0, 0, time.UTC), time.Date(2027, 12, 1, 0, 0, 0, 0, time.UTC)
	var stored platform.Credentials
	for i, step := range []struct {
		given *channelsyncv1.Credentials
		want  time.Time
	}{
		{&channelsyncv1.Credentials{Secret: "secret-1", RefreshToken: "r1", SecretExpireTime: timestamppb.New(june)}, june},
		{&channelsyncv1.Credentials{RefreshToken: "r9"}, june},
		{&channelsyncv1.Credentials{Secret: "secret-2"}, time.Time{}},
		{&channelsyncv1.Credentials{SecretExpireTime: timestamppb.New(december)}, december},
		{&channelsyncv1.Credentials{Secret: "secret-3", SecretExpireTime: timestamppb.New(december)}, december},
	} {
		var err error
		stored, err = give(stored, step.given, "here")
		if err != nil || !stored.SecretExpiry.Equal(step.want) {
			t.Fatalf("step %d: got %s, %v", i, stored.SecretExpiry, err)
		}
	}
}
