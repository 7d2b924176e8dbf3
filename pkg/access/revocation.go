package access

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
)

// Target is what a revocation ends: one token, or else all that a subject has been issued.
type Target struct {
	Token   TokenID
	Subject caller.ID
}

// Revocation is a line of the key file.
type Revocation struct {
	Target
	// Time is in whole seconds, as a token's is. A subject's tokens from a later second are good.
	Time time.Time
}

func (r Revocation) String() string {
	at := r.Time.UTC().Format(time.RFC3339)
	if r.Token != "" {
		return fmt.Sprintf("revoked %s token %s", at, r.Token)
	}
	return fmt.Sprintf("revoked %s subject %q", at, r.Subject)
}

var revocationLine = regexp.MustCompile(`^revoked (\S+) (?:token (\S+)|subject (".+"))$`)

// parseRevocation never quotes the line, which may be a token that someone has pasted.
func parseRevocation(line string) (Revocation, error) {
	match := revocationLine.FindStringSubmatch(line)
	if match == nil {
		return Revocation{}, errors.New("it is not a key, a revocation or a comment that starts with #")
	}
	at, err := time.Parse(time.RFC3339, match[1])
	if err != nil {
		return Revocation{}, errors.New("its time is not in RFC 3339")
	}
	if match[2] != "" {
		id, err := ParseTokenID(match[2])
		return Revocation{Target{Token: id}, at}, err
	}
	subject, err := strconv.Unquote(match[3])
	if err != nil {
		return Revocation{}, errors.New("its subject is not quoted properly")
	}
	return Revocation{Target{Subject: caller.ID(subject)}, at}, nil
}

// revocations has the latest time at which each target was revoked.
type revocations map[Target]time.Time

func (r revocations) add(revocation Revocation) {
	if !r.has(revocation) {
		r[revocation.Target] = revocation.Time
	}
}

func (r revocations) has(revocation Revocation) bool {
	at, revoked := r[revocation.Target]
	return revoked && !at.Before(revocation.Time)
}

func (r revocations) with(others revocations) revocations {
	all := maps.Clone(r)
	for target, at := range others {
		all.add(Revocation{target, at})
	}
	return all
}

// notIn returns those that the others lack.
func (r revocations) notIn(others revocations) (lacking []Revocation) {
	for target, at := range r {
		if !others.has(Revocation{target, at}) {
			lacking = append(lacking, Revocation{target, at})
		}
	}
	return lacking
}

// check refuses a revoked token. One that does not say when it was issued counts as the oldest.
func (r revocations) check(token Token) error {
	at, revoked := r[Target{Token: token.ID}]
	if !revoked {
		at, revoked = r[Target{Subject: token.Subject}]
		revoked = revoked && !token.IssueTime.After(at)
	}
	if revoked {
		return &TokenError{Problem: "the token was revoked at " + at.UTC().Format(time.RFC3339)}
	}
	return nil
}
