package blackbox

import (
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/console"
)

// staff is someone at the console, without a browser.
type staff struct {
	t       *testing.T
	url     string
	client  *http.Client
	headers http.Header
}

type reply struct {
	status   int
	body     string
	location string
	cookies  []*http.Cookie
}

func newStaff(t *testing.T, url string, transport *http.Transport) staff {
	transport.DisableKeepAlives = true
	return staff{t: t, url: url, headers: http.Header{}, client: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (s staff) with(header, value string) staff {
	s.headers = maps.Clone(s.headers)
	s.headers.Set(header, value)
	return s
}

func (s staff) send(method, path string, form url.Values) reply {
	s.t.Helper()
	request := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(form.Encode())))(s.t)
	request.Header, request.Host = s.with("Content-Type", "application/x-www-form-urlencoded").headers, s.headers.Get("Host")
	response, err := s.client.Do(request)
	ok(s.t, err)
	defer response.Body.Close()
	return reply{response.StatusCode, string(must(io.ReadAll(response.Body))(s.t)), response.Header.Get("Location"), response.Cookies()}
}

// get waits out a service that a busy machine has made late.
func (s staff) get(path string) (r reply) {
	s.t.Helper()
	eventually(s.t, path+" has every panel", func() bool {
		r = s.send(http.MethodGet, path, nil)
		return !strings.Contains(r.body, "is not answering")
	})
	return r
}

// form returns the hidden fields of the first form that posts to action, or nil.
func (r reply) form(action string) (fields url.Values) {
	if _, rest, found := strings.Cut(r.body, `action="`+action+`"`); found {
		fields = url.Values{}
		rest, _, _ = strings.Cut(rest, "</form>")
		for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(rest, -1) {
			fields.Set(field[1], html.UnescapeString(field[2]))
		}
	}
	return fields
}

// guardedConsole is every service, and the console's address.
func guardedConsole(t *testing.T) (*guarded, string) {
	address := keptAddress(t)
	return newGuarded(t, "all", "--console-listen", address, "--temporal-ui-url", "http://127.0.0.1:1/namespaces/default"), "https://" + address
}

func TestTheConsoleObeysTokensAndOnlyItsOwnForms(t *testing.T) {
	t.Parallel()
	g, address := guardedConsole(t)
	admin := g.shop(access.Admin, nil)
	admin.open(stock{"MUG": 5, "CUP@west": 5})
	openSite(t, admin.node.Client, nil)
	nobody := newStaff(t, address, &http.Transport{TLSClientConfig: must(g.own.Client())(t)})
	signIn := func(role access.Role, scope access.Scope) staff {
		r := nobody.send(http.MethodPost, "/sign-in", url.Values{"token": {g.token(role, scope, time.Hour) + "\n"}, "back": {"https://elsewhere.invalid//stock?sku=M"}})
		equal(t, "where it goes on to", r.location, "/stock?sku=M")
		equal(t, "the cookie is kept from scripts and plain HTTP", r.cookies[0].HttpOnly && r.cookies[0].Secure, true)
		return nobody.with("Cookie", r.cookies[0].Name+"="+r.cookies[0].Value)
	}
	operator, viewer, page := signIn(access.Operator, nil), signIn(access.Viewer, nil), "/dispatch/task?site=north&id=task"
	form := operator.get(page).form("/dispatch/reassign")
	form.Set("rider", "B")
	story := func() *dis.GetTaskResponse {
		return must(admin.node.Dispatch.GetTask(t.Context(), &dis.GetTaskRequest{SiteId: "north", TaskId: "task"}))(t)
	}

	expired := nobody.with("Cookie", "tallyport_token="+g.token(access.Admin, nil, -time.Minute))
	for _, stranger := range []staff{nobody, expired} {
		equal(t, "a stranger's page", stranger.get("/stock").status, http.StatusUnauthorized)
		equal(t, "a stranger's post", stranger.send(http.MethodPost, "/dispatch/reassign", form).status, http.StatusUnauthorized)
	}
	contains(t, nobody.send(http.MethodPost, "/sign-in", url.Values{"token": {g.token(access.Service, nil, time.Hour)}}).body, "not for people")
	equal(t, "a viewer's form", viewer.get(page).form("/dispatch/reassign"), nil)
	equal(t, "a viewer's post", viewer.send(http.MethodPost, "/dispatch/reassign", form).status, http.StatusForbidden)
	for _, crossSite := range []staff{operator.with("Sec-Fetch-Site", "cross-site"), operator.with("Sec-Fetch-Site", "same-site"), operator.with("Origin", "https://elsewhere.invalid")} {
		equal(t, "another site's post", crossSite.send(http.MethodPost, "/dispatch/reassign", form).status, http.StatusForbidden)
	}
	equal(t, "version", story().GetTask().GetVersion(), 1)

	for range 2 {
		contains(t, operator.send(http.MethodPost, "/dispatch/reassign", form).location, "done=reassign")
	}
	equal(t, "entries after a double click", len(story().GetHistory()), 2)
	equal(t, "caller", story().GetHistory()[1].GetCaller(), "the-operator")
	form.Set("request", "from an old screen")
	contains(t, operator.send(http.MethodPost, "/dispatch/reassign", form).body, "That was not done")

	ok(t, admin.on(&inv.Channel{Id: g.deployment.Name}).reserve("x", lines{"MUG": 9}, confirmed, func(r *inv.ReserveRequest) { r.AcceptShortfall = true }))
	var approval url.Values
	eventually(t, "a ticket that has settled is approved", func() bool {
		page := operator.get("/tickets/ticket?id=1")
		if approval = page.form("/tickets/decide"); !strings.Contains(page.body, "Needs approval") {
			return false
		}
		approval.Set("decision", "approve")
		return operator.send(http.MethodPost, "/tickets/decide", approval).status == http.StatusSeeOther
	})
	contains(t, operator.send(http.MethodPost, "/tickets/decide", approval).location, "done=approve")
	approval.Set("request", "from an old screen")
	contains(t, operator.send(http.MethodPost, "/tickets/decide", approval).body, "is not current")

	west := signIn(access.Warehouse, access.Scope{access.ByWarehouse: {"west"}})
	equal(t, "a warehouse's stock", skusOn(west.get("/stock")), []string{"CUP"})
	contains(t, west.get("/stock?warehouse=east").body, "Your token does not allow this.")
	contains(t, west.get("/tickets").body, "may not call ListTickets")
}

func skusOn(r reply) (skus []string) {
	for _, link := range regexp.MustCompile(`href="/stock/sku\?[^"]*">([^<]*)`).FindAllStringSubmatch(r.body, -1) {
		skus = append(skus, html.UnescapeString(link[1]))
	}
	return skus
}

func nextPage(r reply) string {
	_, rest, _ := strings.Cut(r.body, `<nav class="pager">`)
	if link := regexp.MustCompile(`href="([^"]*)" rel="next"`).FindStringSubmatch(rest); link != nil {
		return html.UnescapeString(link[1])
	}
	return ""
}

func TestTheConsoleShowsWhatIsUpAndUsersTextAsText(t *testing.T) {
	const hostile = `<B ID="X">&/../?#`
	s := newShop(t, stock{hostile: 9, "OTHER": 1})
	var mugs []string
	for i := range 30 {
		mugs = append(mugs, fmt.Sprintf("MUG-%02d", i))
		ok(t, s.adjust(mugs[i], 1))
		ok(t, s.adjust("OTHER", int64(100+i)))
	}
	ok(t, s.reserve(hostile, lines{hostile: 2}))
	var address string
	startNode(t, anyPort, client.Addresses{Default: keptAddress(t), Inventory: s.node.address, SKUMapping: s.mapping.address},
		opener(console.Open, console.Config{Listen: anyPort, Listening: func(url string) { address = url }}))
	user := newStaff(t, address, new(http.Transport))
	// Four services are down here, so a page is as whole as it gets once it has what is looked for.
	see := func(path string, parts ...string) (r reply) {
		t.Helper()
		eventually(t, path+" shows "+parts[0], func() bool {
			r = user.send(http.MethodGet, path, nil)
			return strings.Contains(r.body, parts[0]) && !strings.Contains(r.body, "Inventory is not answering")
		})
		contains(t, r.body, parts...)
		equal(t, "markup from a user", strings.Contains(r.body, "<B "), false)
		return r
	}

	see("/", "accepted, and", "Transfer is not answering.", "Reconciliation is not answering.", "Channel sync is not answering.")
	see("/stock/sku?sku="+url.QueryEscape(hostile), html.EscapeString(hostile), "Transfer is not answering.", "Free → Reserved")
	found := user.get("/orders?id=" + url.QueryEscape(hostile))
	see(found.location, "Held", html.EscapeString(hostile), "Dispatch is not answering.")
	for _, page := range []string{"/transfers", "/transfers/transfer?id=t", "/tickets", "/tickets/ticket?id=1", "/dispatch", "/dispatch/task?site=s&id=t"} {
		see(page, "is not answering.")
	}
	retry := user.send(http.MethodPost, "/tickets/decide", url.Values{"decision": {"approve"}, "id": {"1"}, "request": {"r"}, "note": {hostile}})
	equal(t, "what trying again sends", retry.form("/tickets/decide").Encode(), url.Values{"decision": {"approve"}, "id": {"1"}, "request": {"r"}, "note": {hostile}}.Encode())

	first := user.get("/stock?sku=mug-")
	second := user.get(nextPage(first))
	equal(t, "found by prefix", append(skusOn(first), skusOn(second)...), mugs)
	equal(t, "a third page", nextPage(second), "")
	contains(t, user.with("Accept-Language", "zh-CN,zh;q=0.9").get("/stock?sku=%25").body, "没有符合条件的库存")
	for _, path := range []string{"/stock?page=x", "/stock?sku=%ff", "/stock/sku", "/stock?warehouse=moon"} {
		contains(t, user.get(path).body, `class="notice warn"`)
	}
	equal(t, "under another site's name", user.with("Host", "elsewhere.invalid").get("/").status, http.StatusMisdirectedRequest)

	var newest []int64
	for entry, err := range client.All(func(token string) (*inv.ListLedgerEntriesResponse, error) {
		return s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{Sku: "OTHER", NewestFirst: true, PageSize: 7, PageToken: token})
	}, (*inv.ListLedgerEntriesResponse).GetEntries) {
		newest = append(newest, must(entry, err)(t).GetQuantity())
	}
	equal(t, "the ledger, newest first", []int64{int64(len(newest)), newest[0], newest[7], newest[30]}, []int64{31, 129, 122, 1})
}
