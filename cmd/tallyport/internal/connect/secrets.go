package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Secret holds the flags that say where an app's secret is.
type Secret struct {
	AppSecret     string    `placeholder:"SECRET" setting:"" help:"The app's client secret, partner key or app secret. Give it in the variable, which other users cannot see. With none, it is asked for."`
	AppSecretFile string    `placeholder:"FILE" help:"A file that has the secret."`
	SecretExpires time.Time `format:"2006-01-02" placeholder:"DATE" help:"When the secret runs out, as the platform's console shows it."`
}

// Tokens holds the flags for an app that has its access already.
type Tokens struct {
	AppRefreshToken     string `placeholder:"TOKEN" setting:"" help:"The refresh token of a self-authorised Amazon app. Give it in the variable."`
	AppRefreshTokenFile string `placeholder:"FILE" help:"A file that has it, or - to be asked."`
	AppAccessToken      string `placeholder:"TOKEN" setting:"" help:"The access token of an app that was made in Shopify's admin. Give it in the variable."`
	AppAccessTokenFile  string `placeholder:"FILE" help:"A file that has it, or - to be asked."`
}

// read takes a secret from its file if it has one, so that a variable that was left in the shell does not win.
func (d *dialogue) read(ctx context.Context, name, value, file string) (string, error) {
	switch file {
	case "":
		return strings.TrimSpace(value), nil
	case "-":
		text, err := d.askSecret(ctx, "The app's "+name+":")
		if errors.Is(err, io.EOF) || err == nil && text == "" {
			return "", fmt.Errorf("the app's %s is needed: see --help for its variable and its file, or give it on standard input", name)
		}
		return text, err
	default:
		text, err := os.ReadFile(file)
		if err != nil {
			return "", fmt.Errorf("read the app's %s: %w", name, err)
		}
		return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), nil
	}
}

func (s Secret) credentials(ctx context.Context, d *dialogue) (*channelsyncv1.Credentials, error) {
	file := s.AppSecretFile
	if file == "" && s.AppSecret == "" {
		file = "-"
	}
	secret, err := d.read(ctx, "secret", s.AppSecret, file)
	if err == nil && secret == "" {
		err = errors.New("the app's secret is empty")
	}
	return &channelsyncv1.Credentials{Secret: secret, SecretExpireTime: stamp.Proto(s.SecretExpires)}, err
}

func (t Tokens) addTo(ctx context.Context, d *dialogue, credentials *channelsyncv1.Credentials) (err error) {
	credentials.RefreshToken, err = d.read(ctx, "refresh token", t.AppRefreshToken, t.AppRefreshTokenFile)
	if err != nil {
		return err
	}
	credentials.AccessToken, err = d.read(ctx, "access token", t.AppAccessToken, t.AppAccessTokenFile)
	return err
}

// SetSecret replaces an app's secret, and keeps the channel's tokens and settings.
type SetSecret struct {
	operator.Remote `embed:""`
	Channels        []string `arg:"" name:"channel" help:"The channels that use the app."`
	Secret          `embed:""`
}

func (s *SetSecret) Run(ctx context.Context) error {
	server, err := s.Connect()
	if err != nil {
		return err
	}
	defer server.Close()
	for _, channel := range s.Channels {
		_, err = server.ChannelSync.GetConnection(ctx, &channelsyncv1.GetConnectionRequest{ChannelId: channel})
		if err != nil {
			return err
		}
	}
	d := newDialogue(os.Stdin, os.Stdout)
	credentials, err := s.credentials(ctx, d)
	if err != nil {
		return err
	}
	for _, channel := range s.Channels {
		_, err = server.ChannelSync.SetConnection(ctx, &channelsyncv1.SetConnectionRequest{Connection: &channelsyncv1.Connection{ChannelId: channel}, Credentials: credentials})
		if err != nil {
			return inFlags(err)
		}
		d.say("%s has the secret.", channel)
	}
	return nil
}
