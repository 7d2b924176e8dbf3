package api

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func shopeeAt(url string) *channelsyncv1.Connection {
	return &channelsyncv1.Connection{ChannelId: "shop", Platform: &channelsyncv1.Connection_Shopee{Shopee: &channelsyncv1.Shopee{BaseUrl: url}}}
}

func TestCredentialsChangeOnlyAsFarAsTheyAreGiven(t *testing.T) {
	// given is "secret/refresh token/access token".
	type step struct{ given, paths, url string }
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"none":                           {[]step{{}}, "secret-1/r2/a2"},
		"none, replacing all":            {[]step{{paths: "*"}}, "secret-1/r2/a2"},
		"the first ones again":           {[]step{{given: "secret-1/r1/"}}, "secret-1/r2/a2"},
		"a new secret":                   {[]step{{given: "secret-2//"}}, "secret-2/r2/a2"},
		"a new secret and a spent token": {[]step{{given: "secret-2//"}, {given: "secret-2/r1/"}}, "secret-2/r2/a2"},
		"a new authorisation":            {[]step{{given: "/r9/"}}, "secret-1/r9/"},
		"only what the mask names":       {[]step{{given: "secret-2/r9/", paths: "credentials.secret"}}, "secret-2/r2/a2"},
		"a cleared token":                {[]step{{paths: "credentials.access_token"}}, "secret-1/r2/"},
		"replaced by too few":            {[]step{{given: "secret-2//", paths: "*"}}, "credentials.refresh_token: is needed"},
		"moved with none":                {[]step{{url: "there"}}, "credentials: are needed"},
		"moved with another secret":      {[]step{{given: "secret-2//", url: "there"}}, "credentials.refresh_token: is needed"},
		"moved with another token":       {[]step{{given: "/r9/", url: "there"}}, "credentials.secret"},
		"moved with the first ones":      {[]step{{given: "secret-1/r1/", url: "there"}}, "secret-1/r2/a2"},
	} {
		t.Run(name, func(t *testing.T) {
			// The operator gave r1, which has since been refreshed.
			stored := platform.Credentials{Secret: "secret-1", RefreshToken: "r2", AccessToken: "a2", Origin: platform.OriginOf("secret-1", "r1", "")}
			var got string
			for _, s := range c.steps {
				request := &channelsyncv1.SetConnectionRequest{Connection: shopeeAt(cmp.Or(s.url, "here")), UpdateMask: &fieldmaskpb.FieldMask{Paths: strings.Fields(s.paths)}}
				if parts := strings.Split(s.given, "/"); s.given != "" {
					request.Credentials = &channelsyncv1.Credentials{Secret: parts[0], RefreshToken: parts[1], AccessToken: parts[2]}
				}
				_, edit, err := readConnectionEdit(request)
				if err != nil {
					t.Fatal(err)
				}
				stored, err = edit.apply(stored, connection.Shopee{BaseURL: "here"}, connection.Shopee{BaseURL: cmp.Or(s.url, "here")}, time.Now())
				got = stored.Secret + "/" + stored.RefreshToken + "/" + stored.AccessToken
				if err != nil {
					got = err.Error()[:min(len(c.want), len(err.Error()))]
				}
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
