package blackbox

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// An upgradeStory leaves work unfinished on a past release, and returns how it goes on after the upgrade.
// It has channels and SKUs of its own. Its first half must keep to calls that every release has.
type upgradeStory struct {
	name  string
	begin func(old *installation) (carryOn func(now *installation))
}

// upgradeStories are begun in this order, and carried on in it too.
var upgradeStories = []upgradeStory{
	{"catalogue", beginCatalogue},
	{"orders", beginOrders},
	{"deliveries", beginDeliveries},
	{"transfers", beginTransfers},
	{"voyages", beginVoyages},
	{"settings", beginSettings},
	{"commands", beginCommands},
	{"reports", beginReports},
	{"marketplace", beginMarketplace},
	{"findings", beginFindings},
	{"tickets", beginTickets}, // last, since the calls that it leaves hanging are tried for only a minute
}

func TestWhatAReleaseStoredOpensWholeAndCarriesOn(t *testing.T) {
	t.Parallel()
	for commit := range strings.FieldsSeq(pastReleases(t, "list")) {
		t.Run(commit[:7], func(t *testing.T) { upgradeFrom(t, pastReleases(t, "build", commit)) })
	}
}

func pastReleases(t *testing.T, args ...string) string {
	t.Helper()
	return runProgram(t, "../../scripts/past-releases.sh", args...).succeeded(t)
}

func upgradeFrom(t *testing.T, released string) {
	s := newPremises(t, released)
	current := must(buildBinary())(t)

	old := s.start(t, released)
	old.shop.open(nil)
	endings := make([]func(*installation), len(upgradeStories))
	for i, story := range upgradeStories {
		essential(t, "begin "+story.name, func(t *testing.T) { endings[i] = story.begin(old.in(t)) })
	}
	record := takeRecord(old)
	ok(t, old.process.Stop())

	now := s.start(t, current)
	essential(t, "the same answers", func(t *testing.T) { record.wantSameAnswers(now.in(t)) })
	s.orderSystem.recover()
	for i, story := range upgradeStories {
		t.Run("carry on "+story.name, func(t *testing.T) { endings[i](now.in(t)) })
	}
	t.Run("the feeds go on", func(t *testing.T) { record.wantFeedsToGoOn(now.in(t)) })
	t.Run("the books agree", func(t *testing.T) { wantBooksToAgree(now.in(t)) })
	t.Run("all of its stock is reported", func(t *testing.T) { wantReportedStockToBeInventorys(t, now.Client) })
	t.Run("its token can be revoked", func(t *testing.T) {
		tallyport(t, "token", "revoke", s.token, "--public", s.path("token.pub")).succeeded(t)
		eventually(t, "it is refused", func() bool { return strings.Contains(now.in(t).run(released, "audit").stderr, "was revoked") })
	})
	ok(t, now.process.Stop())
}

// essential is a subtest that the rest cannot do without.
func essential(t *testing.T, name string, run func(*testing.T)) {
	if !t.Run(name, run) {
		t.FailNow()
	}
}

// premises are all that outlasts an upgrade: the folder, the token, the scripts that run the released
// commands, and the outside parties.
type premises struct {
	released    string
	dir, token  string
	internet    internet
	orderSystem *unreliableOrderSystem
	questions   *questions
}

func newPremises(t *testing.T, released string) *premises {
	s := &premises{released: released, dir: t.TempDir(), internet: newInternet(t), orderSystem: startUnreliableOrderSystem(t), questions: new(questions)}
	runProgram(t, released, "token", "keygen", "--key", s.path("token.key"), "--public", s.path("token.pub")).succeeded(t)
	s.token = runProgram(t, released, "token", "create", "--key", s.path("token.key"), "--subject", "test", "--role", "admin").succeeded(t)
	return s
}

func (s *premises) path(name string) string { return filepath.Join(s.dir, name) }

// installation is one version's `tallyport dev` on the seller's folder.
type installation struct {
	*premises
	*client.Client
	t       *testing.T
	ctx     context.Context
	process *rig.Process
	conn    *grpc.ClientConn
	shop    *shop
}

func (s *premises) start(t *testing.T, binary string) *installation {
	process := must(rig.Start(context.WithoutCancel(t.Context()), nil, binary,
		"dev", "--data-dir", s.path("data"), "--token-keys", s.path("token.pub"), "--order-system-address", s.orderSystem.address))(t)
	t.Cleanup(func() {
		_ = process.Stop() // the test may have stopped it
		if t.Failed() {
			t.Logf("%s said:\n%s", binary, process.Output())
		}
	})
	conn := must(client.Dial(process.Address, client.WithToken(s.token)))(t)
	c := must(client.New(process.Address, client.WithToken(s.token), grpc.WithChainUnaryInterceptor(s.questions.noteRepeatable)))(t)
	t.Cleanup(func() { _, _ = conn.Close(), c.Close() })
	return (&installation{premises: s, Client: c, process: process, conn: conn}).in(t)
}

// in is the same installation for a subtest.
func (i *installation) in(t *testing.T) *installation {
	other := *i
	other.t, other.ctx = t, t.Context()
	other.shop = other.shopOn("shop")
	return &other
}

func (i *installation) shopOn(channel string) *shop {
	n := &node{Client: i.Client, address: i.process.Address}
	return &shop{InventoryServiceClient: i.Inventory, t: i.t, ctx: i.ctx, node: n, mapping: n, channel: channel}
}

// environment lets another replica join.
func (i *installation) environment() []string {
	script := string(must(os.ReadFile(i.path("data/env")))(i.t))
	return strings.Fields(strings.NewReplacer("export ", "", "'", "").Replace(script))
}

// inventoryDatabase is for playing the passing of time.
func (i *installation) inventoryDatabase() database {
	_, rest, _ := strings.Cut(strings.Join(i.environment(), " "), "TALLYPORT_INVENTORY_DATABASE_URL=")
	return openDatabase(i.t, strings.Fields(rest)[0], "inventory")
}

// command runs an operator's command of the past release, which must work.
func (i *installation) command(args ...string) string {
	i.t.Helper()
	return i.run(i.released, args...).succeeded(i.t)
}

func (i *installation) run(binary string, args ...string) result {
	i.t.Helper()
	return runProgram(i.t, binary, append(args, "--address", i.process.Address, "--token", i.token)...)
}

// save writes a file that outlasts the upgrade.
func (i *installation) save(name, text string) string {
	ok(i.t, os.WriteFile(i.path(name), []byte(text), 0o600))
	return i.path(name)
}
