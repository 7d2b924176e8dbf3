package operator

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/caller"
)

// maxTokenBytes is more than the headers of a call may hold.
const maxTokenBytes = 64 << 10

// ShowToken prints what a token says.
type ShowToken struct {
	Token string `arg:"" default:"-" help:"The token. Without it, standard input is read."`
}

func (c ShowToken) Run() error {
	text, err := argumentOrInput(c.Token)
	if err != nil {
		return err
	}
	token, err := access.Inspect(text)
	if err != nil {
		return err
	}
	// An unverified token's text is anyone's, and is quoted to keep it from steering the terminal.
	fmt.Printf("id         %s\nsubject    %q\nrole       %q\n", token.ID, token.Subject, token.Role)
	for _, by := range slices.Sorted(maps.Keys(token.Scope)) {
		fmt.Printf("%-10s %q\n", by, token.Scope[by])
	}
	fmt.Printf("issuer     %q\nissued     %s\nexpires    %s\n", token.Issuer, claimedTime(token.IssueTime), claimedTime(token.Expiry))
	return nil
}

func claimedTime(at time.Time) string {
	if at.IsZero() {
		return "not stated"
	}
	return at.UTC().Format(time.RFC3339)
}

func argumentOrInput(argument string) (string, error) {
	if argument != "-" {
		return strings.TrimSpace(argument), nil
	}
	text, err := io.ReadAll(io.LimitReader(os.Stdin, maxTokenBytes))
	return strings.TrimSpace(string(text)), err
}

// RevokeToken adds a revocation to the servers' key file.
type RevokeToken struct {
	Token   string `arg:"" optional:"" name:"id-or-token" help:"The token's id, the token itself, or - to read either from standard input."`
	Subject string `placeholder:"NAME" help:"Revoke every token that this subject has been issued so far."`
	Public  string `default:"token.pub" type:"path" placeholder:"FILE" help:"The key file that the servers read (${default})."`
}

func (c RevokeToken) Run() error {
	target, err := c.target()
	if err != nil {
		return err
	}
	revocation := access.Revocation{Target: target, Time: time.Now().Truncate(time.Second)}
	err = access.Revoke(c.Public, revocation)
	// A new file in the wrong folder would look like success, and no server would read it.
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist: pass the servers' --token-keys file as --public, or make one with `tallyport token keygen`", c.Public)
	}
	if err != nil {
		return err
	}
	if target.Subject != "" {
		// A token that the next command makes must be from a later second.
		time.Sleep(time.Until(revocation.Time.Add(time.Second)))
	}
	fmt.Printf("%s\nServers that read %s refuse it within 2 s. Copy the file to those that have their own.\n", revocation, c.Public)
	return nil
}

func (c RevokeToken) target() (access.Target, error) {
	if (c.Token == "") == (c.Subject == "") {
		return access.Target{}, errors.New("name either a token or its id, or --subject")
	}
	if c.Subject != "" {
		subject := caller.ID(c.Subject)
		err := subject.Check()
		if err != nil {
			return access.Target{}, fmt.Errorf("--subject %w", err)
		}
		return access.Target{Subject: subject}, nil
	}
	text, err := argumentOrInput(c.Token)
	if err != nil {
		return access.Target{}, err
	}
	if strings.Contains(text, ".") {
		token, err := access.Inspect(text)
		return access.Target{Token: token.ID}, err
	}
	id, err := access.ParseTokenID(text)
	return access.Target{Token: id}, err
}
