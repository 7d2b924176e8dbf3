package blackbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

func TestTheQueueIsExportedFilledInAndImported(t *testing.T) {
	s := newShop(t, stock{"MUG": 3})
	queued := []*mapping.Listing{{ChannelId: s.channel, ListingSku: "马克杯", Title: "Mug"}, {ChannelId: s.channel, ListingSku: "other"}}
	must(s.mapping.SKUMapping.ImportListings(s.ctx, &mapping.ImportListingsRequest{Listings: queued}))(t)
	listings := func(args ...string) string {
		args = append(args, "--channel", s.channel, "--address", s.node.address, "--sku-mapping-address", s.mapping.address)
		return tallyport(t, append([]string{"listings"}, args...)...).succeeded(t)
	}

	exported := listings("export", "--unmapped")
	contains(t, exported, "马克杯,,1,Mug,", "other,,1,")
	file := filepath.Join(t.TempDir(), "queue.csv")
	ok(t, os.WriteFile(file, []byte(strings.Replace(exported, "马克杯,,", "马克杯,MUG,", 1)), 0o600))
	contains(t, listings("import", file, "--skip-invalid"), "1 changed", "Rows skipped: 1")

	left := must(s.mapping.SKUMapping.ListUnmappedListings(s.ctx, &mapping.ListUnmappedListingsRequest{ChannelId: s.channel}))(t).GetUnmappedListings()
	equal(t, "listings that still wait", len(left), 1)
	equal(t, "which", left[0].GetListingSku(), "other")
}
