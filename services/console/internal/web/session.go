package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/services/console/internal/words"
)

// The token is its own session, so any replica serves any visit.
const (
	tokenCookie    = "tallyport_token"
	languageCookie = "tallyport_language"
	// Browsers drop a cookie of more than 4,096 bytes, and say nothing.
	maxTokenBytes = 4000
)

type tokenKey struct{}

// Token returns the token of the user that a call is made for.
func Token(ctx context.Context) string {
	token, _ := ctx.Value(tokenKey{}).(string)
	return token
}

func cookie(r *http.Request, name string) string {
	if found, err := r.Cookie(name); err == nil {
		return found.Value
	}
	return ""
}

// setCookie keeps a value for some seconds; for 0, until the browser closes; below that, not at all.
func (v *visit) setCookie(name, value string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

func (v *visit) admit(token string) error {
	pass, err := v.Guard.Admit(v.ctx, token)
	switch {
	case err != nil:
		return err
	case pass.Role == access.Service:
		return errors.New("a service's token is not for people")
	case len(token) > maxTokenBytes:
		return errors.New("the token is too long for a cookie: give it fewer claims")
	}
	v.User, v.ctx = &pass.Identity, context.WithValue(v.ctx, tokenKey{}, token)
	return nil
}

func signedIn(page func(*visit)) func(*visit) {
	return func(v *visit) {
		if v.Guard == nil {
			page(v)
		} else if token := cookie(v.r, tokenCookie); token == "" {
			v.showAs(http.StatusUnauthorized, "sign-in", nil)
		} else if err := v.admit(token); err != nil {
			v.showAs(http.StatusUnauthorized, "sign-in", err)
		} else {
			page(v)
		}
	}
}

func signIn(v *visit) {
	if v.Guard != nil {
		if err := v.admit(v.Get("token")); err != nil {
			v.showAs(http.StatusUnauthorized, "sign-in", err)
			return
		}
		v.setCookie(tokenCookie, v.Get("token"), 0)
	}
	http.Redirect(v.w, v.r, v.Here(), http.StatusSeeOther)
}

func signOut(v *visit) {
	v.setCookie(tokenCookie, "", -1)
	v.w.Header().Set("Clear-Site-Data", `"cache"`)
	http.Redirect(v.w, v.r, "/", http.StatusSeeOther)
}

func languageOf(r *http.Request) words.Language {
	return words.Choose(cookie(r, languageCookie), r.Header.Get("Accept-Language"))
}

func chooseLanguage(v *visit) {
	v.setCookie(languageCookie, string(words.Choose(v.Get("language"))), int((365 * 24 * time.Hour).Seconds()))
	http.Redirect(v.w, v.r, v.Here(), http.StatusSeeOther)
}
