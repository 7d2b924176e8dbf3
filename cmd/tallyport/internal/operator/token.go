package operator

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/caller"
)

// Keygen makes the pair of keys for tokens.
type Keygen struct {
	Key    string `default:"token.key" type:"path" placeholder:"FILE" help:"Where to write the private key, which signs tokens (${default})."`
	Public string `default:"token.pub" type:"path" placeholder:"FILE" help:"Where to add the public key, for the servers' --token-keys (${default})."`
}

func (c Keygen) Run() error {
	private, public, err := access.NewKeys()
	if err != nil {
		return err
	}
	err = writeSecret(c.Key, private)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is never overwritten: pass another --key", c.Key)
	}
	if err != nil {
		return err
	}
	// Added to, so that tokens from an earlier key last while it is replaced.
	err = access.AddToKeyFile(c.Public, string(public))
	if err != nil {
		return errors.Join(err, os.Remove(c.Key))
	}
	fmt.Printf("Keep %s secret. Start the servers with --token-keys %s\n", c.Key, c.Public)
	return nil
}

func writeSecret(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// CreateToken prints a token. Its scope is never read from the environment, where the same names
// are other commands' settings.
type CreateToken struct {
	Key        string        `default:"token.key" type:"path" placeholder:"FILE" help:"The private key from 'token keygen' (${default})."`
	Subject    string        `required:"" placeholder:"NAME" help:"Who it is for, as ledgers and timelines will show."`
	Role       access.Role   `required:"" enum:"viewer,order-platform,warehouse,rider,operator,admin,service" placeholder:"ROLE" help:"One of ${enum}."`
	Channels   []string      `name:"channel" sep:"none" placeholder:"ID" help:"Limit it to this channel. Repeat for more."`
	Warehouses []string      `name:"warehouse" sep:"none" placeholder:"ID" help:"Limit it to this warehouse. Repeat for more."`
	Sites      []string      `name:"site" sep:"none" placeholder:"ID" help:"Limit it to this dispatch site."`
	Riders     []string      `name:"rider" sep:"none" placeholder:"ID" help:"The rider that it is for, with --site."`
	TTL        time.Duration `name:"ttl" default:"24h" help:"How long it lasts."`
}

func (c CreateToken) Run() error {
	if c.TTL < time.Second {
		return errors.New("--ttl must be a second or more")
	}
	key, err := access.ReadSigningKey(c.Key)
	if err != nil {
		return err
	}
	scope := access.NewScope(c.Channels, c.Warehouses, c.Sites, c.Riders)
	token, err := access.Sign(key, access.Identity{Subject: caller.ID(c.Subject), Role: c.Role, Scope: scope}, time.Now().Add(c.TTL))
	if err != nil {
		return err
	}
	fmt.Println(token)
	return nil
}
