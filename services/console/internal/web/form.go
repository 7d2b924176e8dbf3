package web

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/money"
)

// A form carries the request id that it was shown with, so a second click repeats the first call.
// It also carries "back", the address of its page.

// maxChoices is the most that a form lists to choose from.
const maxChoices = 1000

// outcomes are what a page says after a form has worked, by the name in its address.
var outcomes = map[string]string{
	"approve": "The ticket is approved.", "dismiss": "The ticket is dismissed.", "change": "The plan is changed.",
	"resolve": "The resolution is recorded.", "accept": "The listing is mapped.", "reassign": "The task is reassigned.",
}

// Outcome is what the last form did.
func (v *visit) Outcome() string { return outcomes[v.r.URL.Query().Get("done")] }

// submit makes a form's call, and goes back to its page or says why not.
func submit[Q, R proto.Message](v *visit, outcome string, do method[Q, R], request Q) {
	if problem := call(v, do, request).Problem(); problem != nil {
		v.refuse(problem)
		return
	}
	back, _ := url.Parse(v.Here()) // it is one that address made
	query := back.Query()
	query.Set("done", outcome)
	http.Redirect(v.w, v.r, address(back.Path, query), http.StatusSeeOther)
}

func (v *visit) refuse(why *problem) {
	v.showAs(why.status(), "refused", struct {
		Problem      *problem
		Action, Back string
		Form         url.Values
	}{why, v.r.URL.Path, local(v.Get("back")), v.r.PostForm})
}

// number reads a whole number. Anything else is -1, which every service refuses by the field's name.
func (v *visit) number(name string) int64 {
	value, err := strconv.ParseInt(v.Get(name), 10, 64)
	if err != nil {
		return -1
	}
	return value
}

// money reads an amount that may be left empty. It never rounds, since "1.250" may have meant 1,250.
func (v *visit) money(amountField, currencyField string) (money.Money, error) {
	decimal, currency := strings.TrimSpace(v.Get(amountField)), strings.ToUpper(strings.TrimSpace(v.Get(currencyField)))
	if decimal == "" {
		return money.Money{}, nil
	}
	if err := money.CheckCurrency(currency); err != nil {
		return money.Money{}, err
	}
	_, places, _ := strings.Cut(decimal, ".")
	amount, err := money.Parse(decimal, currency)
	if err != nil || len(places) > money.Digits(currency) {
		return money.Money{}, errors.New(v.Language.Say("Write the amount like %s, with no comma.", money.Format(125000, currency)))
	}
	return money.Money{Amount: amount, Currency: currency}, nil
}

// choice reads an enum's value by its name in the API. Anything else is UNSPECIFIED.
func choice[E ~int32](v *visit, name string, values map[string]int32) E {
	return E(values[v.Get(name)])
}
