package connect

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

const (
	pasteQuestion = "The address that the browser ended on:"
	headerTimeout = 10 * time.Second
)

// authorise returns an authorisation that has its shops.
func (r run) authorise(ctx context.Context) (*channelsyncv1.Authorisation, error) {
	if r.Callback == "-" {
		address, err := r.ask(ctx, pasteQuestion)
		if err != nil {
			return nil, fmt.Errorf("read the browser's address: %w", err)
		}
		return r.complete(ctx, address)
	}
	if r.Callback != "" {
		return r.complete(ctx, r.Callback)
	}
	started, err := r.start(ctx)
	if err != nil || started.GetConsentUrl() == "" {
		return started, err
	}
	return r.awaitConsent(ctx, started)
}

func (r run) start(ctx context.Context) (*channelsyncv1.Authorisation, error) {
	app, err := r.app()
	if err != nil {
		return nil, err
	}
	credentials, err := r.credentials(ctx, r.dialogue)
	if err != nil {
		return nil, err
	}
	err = r.addTo(ctx, r.dialogue, credentials)
	if err != nil {
		return nil, err
	}
	started, err := r.ChannelSync.StartAuthorisation(ctx, &channelsyncv1.StartAuthorisationRequest{ChannelId: r.Channel, App: app, Credentials: credentials})
	return started.GetAuthorisation(), err
}

func (r run) complete(ctx context.Context, address string) (*channelsyncv1.Authorisation, error) {
	done, err := r.ChannelSync.CompleteAuthorisation(ctx, &channelsyncv1.CompleteAuthorisationRequest{ChannelId: r.Channel, CallbackUrl: address})
	return done.GetAuthorisation(), err
}

func (r run) printLink(ctx context.Context) error {
	started, err := r.start(ctx)
	if err != nil {
		return err
	}
	if started.GetConsentUrl() == "" {
		return errors.New("this app needs no consent link: leave out --link-only")
	}
	r.say("%s", started.GetConsentUrl())
	return nil
}

// awaitConsent takes the browser's address from whichever has it first: standard input, or the browser itself.
func (r run) awaitConsent(ctx context.Context, started *channelsyncv1.Authorisation) (*channelsyncv1.Authorisation, error) {
	caught, stop := r.listen(ctx, started.GetId())
	defer stop()
	r.say("Open this link, sign in as the seller, and agree:\n\n  %s\n", started.GetConsentUrl())
	r.say("Then paste the address that the browser ends on, even if its page does not load.")
	r.prompt(pasteQuestion)
	pasted := r.next()
	expired := time.After(time.Until(started.GetExpireTime().AsTime()))
	for {
		select {
		case address := <-caught:
			r.say("\nThe browser has come back.")
			return r.complete(ctx, address)
		case <-expired:
			return nil, errors.New("the link has expired: run the command again")
		case <-ctx.Done():
			return nil, ctx.Err()
		case line := <-pasted:
			r.took()
			if line.err != nil && caught == nil {
				return nil, errors.New("standard input has ended without the browser's address: give that to this command with --callback")
			}
			if line.err != nil {
				pasted = nil
				continue
			}
			if line.text != "" {
				authorised, err := r.complete(ctx, line.text)
				if !r.isTerminal || refusedField(err) != "callback_url" {
					return authorised, err
				}
				r.say("%v", inFlags(err))
			}
			r.prompt(pasteQuestion)
			pasted = r.next()
		}
	}
}

// listen serves a redirect URL that is on this machine. Otherwise nothing is ever caught, and the channel is nil.
func (r run) listen(ctx context.Context, state string) (caught <-chan string, stop func()) {
	redirect, err := url.Parse(r.RedirectURL)
	if err != nil || redirect.Scheme != "http" || redirect.Port() == "" || !isLoopback(redirect.Hostname()) {
		return nil, func() {}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", redirect.Host)
	if err != nil {
		r.say("The browser's return cannot be caught: %v", err)
		return nil, func() {}
	}
	addresses := make(chan string, 1)
	server := &http.Server{ReadHeaderTimeout: headerTimeout, Handler: catcher(state, addresses)}
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	return addresses, func() { _ = server.Close() }
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// catcher passes on the first request that has the state. An icon or an older tab must not end the wait.
func catcher(state string, addresses chan<- string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.RawQuery, state) {
			http.Error(w, "This is not the answer to the link that the command is waiting for.", http.StatusNotFound)
			return
		}
		const page = "Tallyport has the platform's answer. Close this tab, and go back to the terminal.\n"
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush() // the server is closed once the address is taken
		select {
		case addresses <- r.URL.String():
		default:
		}
	}
}
