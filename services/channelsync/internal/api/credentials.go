package api

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/pkg/webhook"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// credentialsEdit is what a SetConnection asks of the secrets. The zero one asks nothing.
type credentialsEdit struct {
	mask.Edit[*channelsyncv1.Credentials]
	given *channelsyncv1.Credentials
}

// readConnectionEdit parts a request into its two edits.
func readConnectionEdit(req *channelsyncv1.SetConnectionRequest) (settings mask.Edit[*channelsyncv1.Connection], secrets credentialsEdit, err error) {
	settingsMask, secretsMask := mask.Split(req.GetUpdateMask(), "credentials")
	given := req.GetCredentials()
	switch {
	case len(secretsMask.GetPaths()) > 0:
		given = cmp.Or(given, new(channelsyncv1.Credentials))
		settingsMask.Paths = append(settingsMask.Paths, "channel_id") // an empty mask would set every populated field
	case slices.Contains(settingsMask.GetPaths(), mask.Everything):
		secretsMask = &fieldmaskpb.FieldMask{Paths: []string{mask.Everything}}
	}
	settings, err = mask.Read("connection", req.GetConnection(), settingsMask, "channel_id")
	if err != nil || given == nil {
		return settings, secrets, err
	}
	secrets.given = given
	secrets.Edit, err = mask.Read("credentials", given, secretsMask)
	return settings, secrets, err
}

// apply returns the credentials of a connection whose platform goes from was to next.
func (e credentialsEdit) apply(stored platform.Credentials, was, next connection.Platform, now time.Time) (platform.Credentials, error) {
	// Otherwise whoever may edit a connection could have its stored secrets sent anywhere.
	moved := was == nil || !slices.Equal(was.Addresses(), next.Addresses())
	switch {
	case e.given == nil && moved:
		return stored, apierr.Invalid("credentials", "are needed for a new connection, and with any change of its URLs")
	case e.given == nil:
		return stored, nil
	case !moved || e.given.GetSecret() == stored.Secret && e.repeatsTokens(stored):
	case stored.HasSpent(e.given.GetRefreshToken()):
		return stored, apierr.Invalid("credentials.refresh_token", "has been used up: change the URLs and the secret one after the other, or authorise the app again")
	default:
		stored = platform.Credentials{}
	}
	merged, err := e.Apply(&channelsyncv1.Credentials{Secret: stored.Secret, RefreshToken: stored.RefreshToken, AccessToken: stored.AccessToken})
	if err != nil {
		return stored, err
	}
	credentials, err := e.withDates(e.withTokens(stored, merged, now))
	if err != nil {
		return stored, err
	}
	return credentials, checkCredentials(credentials, next)
}

// repeatsTokens reports whether the request has tokens that were given before. They may be
// spent by now, so they must not replace those that were refreshed from them.
func (e credentialsEdit) repeatsTokens(stored platform.Credentials) bool {
	refresh, access := e.given.GetRefreshToken(), e.given.GetAccessToken()
	clearing := e.Partial() && refresh == "" && access == ""
	return !clearing && stored.DescendFrom(refresh, access) || stored.HasSpent(refresh)
}

func (e credentialsEdit) withTokens(stored platform.Credentials, merged *channelsyncv1.Credentials, now time.Time) platform.Credentials {
	next := stored.WithSecret(merged.GetSecret(), now)
	refresh, access := merged.GetRefreshToken(), merged.GetAccessToken()
	sameRefresh := refresh == stored.RefreshToken
	switch {
	case stored.Origin != "" && (sameRefresh && access == stored.AccessToken || e.repeatsTokens(stored)):
		return next
	case sameRefresh && refresh != "": // the same authorisation, whose refresh may be under way
		next.AccessToken, next.Expiry = access, time.Time{}
		return next
	case refresh != "" && e.given.GetAccessToken() == "":
		access = "" // it belongs to the earlier authorisation
	}
	return next.WithGrant(platform.Tokens{RefreshToken: refresh, AccessToken: access}, now)
}

// withDates takes the dates that the request states or clears.
func (e credentialsEdit) withDates(next platform.Credentials) (platform.Credentials, error) {
	dated, err := e.Apply(&channelsyncv1.Credentials{
		Secret: next.Secret, SecretExpireTime: stamp.Proto(next.SecretExpiry), AuthorisationExpireTime: stamp.Proto(next.GrantExpiry),
	})
	if err != nil {
		return next, err
	}
	var fields apierr.Fields
	next.SecretExpiry = fields.Time(dated.GetSecretExpireTime(), "credentials.secret_expire_time")
	// What the platform has said is not cleared.
	next.GrantExpiry = cmp.Or(fields.Time(dated.GetAuthorisationExpireTime(), "credentials.authorisation_expire_time"), next.GrantExpiry)
	return next, fields.Err()
}

func checkCredentials(credentials platform.Credentials, account connection.Platform) error {
	switch account.(type) {
	case connection.OwnShop:
		_, err := webhook.NewSigner(credentials.Secret)
		if err != nil {
			return apierr.Invalid("credentials.secret", "%v", err)
		}
	case connection.Shopify: // its secret alone can get a token
	default:
		if credentials.RefreshToken == "" {
			return apierr.Invalid("credentials.refresh_token", "is needed")
		}
	}
	return nil
}
