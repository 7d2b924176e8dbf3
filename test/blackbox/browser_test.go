package blackbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

// browser is a tab of headless Chromium. It fails the test on a script error, a breach of the
// content security policy, or a request to anywhere but the console.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("the console is not tested in a browser: chromium is not on PATH")
	return ""
}

func openBrowser(t *testing.T, program, console string) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.IgnoreCertErrors, chromedp.DisableGPU,
		chromedp.WindowSize(1440, 900), chromedp.StartTimeout(2*patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	var mu sync.Mutex
	var faults []string
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}), chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Text)
		case *cdplog.EventEntryAdded:
			if strings.Contains(e.Entry.Text, "Content Security Policy") {
				faults = append(faults, e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, console) {
				faults = append(faults, "a request to "+e.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stop()
		mu.Lock()
		defer mu.Unlock()
		equal(t, "faults in the browser", faults, nil)
	})
	ok(t, chromedp.Do(ctx)) // starts the browser, which must outlive any one step's deadline
	b := browser{t, ctx}
	b.do(chromedp.Navigate(console))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%v, on:\n%s", err, b.read("document.body.innerText"))
	}
}

// read evaluates an expression. While a page is being replaced, it is empty.
func (b browser) read(expression string) string {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	text, _ := chromedp.Run(ctx, chromedp.Evaluate[string](expression))
	return text
}

func (b browser) fill(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SetValue(chromedp.CSS(selector), text))
}

// click follows a link or submits a form, and waits for the new page. A page on which a busy
// machine has made a service late is loaded again, as a person would.
func (b browser) click(selector string) {
	b.t.Helper()
	b.read(`window.left = "yes"`)
	b.do(chromedp.Click(chromedp.CSS(selector)))
	eventually(b.t, "the page after "+selector+" is whole", func() bool {
		return b.read(`window.left || document.readyState != "complete" ? "" :
			document.body.innerText.includes("is not answering") ? (window.left = "yes", location.reload(), "") : "whole"`) == "whole"
	})
}

func (b browser) see(selector, text string) {
	b.t.Helper()
	eventually(b.t, fmt.Sprintf("%s shows %q", selector, text), func() bool {
		return strings.Contains(b.read(fmt.Sprintf(`document.querySelector(%q).innerText.replace(/\s+/g, " ")`, selector)), text)
	})
}

func TestAnOperatorsMorningInABrowser(t *testing.T) {
	chromium := findChromium(t)
	g, address := guardedConsole(t)
	s := g.shop(access.Admin, nil)
	s.open(stock{"MUG": 1, "CUP": 9})
	s = s.on(&inv.Channel{Id: g.deployment.Name})
	must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "cn", Kind: inv.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN"}}))(t)
	ok(t, s.adjust("CUP@cn", 100))
	v := (&voyage{TransferServiceClient: s.node.Transfer, shop: s, t: t, ctx: s.ctx}).named("t").arrive(lines{"C1/CUP": 100})
	ok(t, v.scan(lines{"C1/CUP": 80}))
	ok(t, v.tally())
	must(s.node.SKUMapping.CreateProduct(s.ctx, &mapping.CreateProductRequest{Product: &mapping.Product{Sku: "CUP", Name: "青瓷杯"}}))(t)
	wantReason(t, s.reserve("cups", lines{"*cup-2": 1}), "LISTING_NOT_MAPPED")
	ok(t, s.reserve("first", lines{"MUG": 1}, confirmed))
	openSite(t, s.node.Client, nil)
	b := openBrowser(t, chromium, address)

	b.fill("[name=token]", g.token(access.Operator, nil, time.Hour))
	b.click("main button")
	b.see("#shortfalls .figure", "0")
	ok(t, s.reserve("second", lines{"MUG": 1}, confirmed, func(r *inv.ReserveRequest) { r.AcceptShortfall = true }))
	b.see("#shortfalls", "MUG · east") // with no reload

	b.click("aside [href='/stock']")
	b.fill("[name=sku]", "mu")
	b.click("main button")
	b.click("td a")
	b.see("#rows", "MUG east 1 2 0 1")
	b.see("#holders", "second")
	b.see("#ledger", "Free → Reserved")

	b.click("aside [href='/orders']")
	b.fill("[name=id]", "first")
	b.click("main button")
	b.see("#reservation", "Confirmed")

	b.click("aside [href='/transfers']")
	b.click(".card")
	b.see("#discrepancies", "C1 CUP Short 100 80")
	contains(t, b.read(`document.querySelector("#workflow").href`), "/namespaces/default/workflows/transfer%2F"+v.id)
	b.fill("[name=resolution]", "RESOLUTION_WRITE_OFF")
	b.click("#discrepancies button")
	b.see("#timeline", "the-operator")
	equal(t, "discrepancies", v.discrepancies(), []string{"CUP SHORT 20, 0 open"})

	b.click("aside [href='/listings']")
	b.see("main", "青瓷杯")
	b.fill("[name=quantity]", "2")
	b.click("td button")
	b.see("main", "Every listing is mapped.")
	eventually(t, "the listing sells", func() bool { return s.reserve("cups", lines{"*cup-2": 1}) == nil })
	s.wantStock("CUP", "9/2/7")

	b.click("aside [href='/dispatch']")
	b.click("td a")
	b.fill("[name=rider]", "B")
	b.click("#reassign button")
	b.see("#history", "A → B")

	open := func() []*rec.Ticket {
		return must(s.node.Reconciliation.ListTickets(s.ctx, &rec.ListTicketsRequest{OpenOnly: true}))(t).GetTickets()
	}
	eventually(t, "a ticket waits", func() bool {
		tickets := open()
		return len(tickets) == 1 && tickets[0].GetCompensation().GetGraceEndTime() != nil && len(tickets[0].GetCompensation().GetByHand()) > 0
	})
	b.click("aside [href='/tickets']")
	b.click("td a")
	b.see("#evidence", "MUG east 1 2 0 1")
	b.see("#plan", "To release 1 × MUG east")
	b.do(chromedp.Click(chromedp.CSS("[value=PLAN_LATE_SHIPMENT]")))
	b.fill("[name=note]", "<i>will wait</i>")
	b.click("[value=change]")
	b.see("#ticket", "Plan changed: Late shipment")
	b.see("#ticket", "the-operator <i>will wait</i>")
	b.click("[value=zh-CN]")
	b.see("#plan", "延迟发货")
	b.click("[value=dismiss]")
	b.see("main", "工单已驳回")
	b.click("[action='/sign-out'] button")
	b.see("h1", "登录")
}
