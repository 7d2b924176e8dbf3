package imports

import (
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/known"
	"github.com/tallyport/tallyport/pkg/sku"
)

func TestAnUnknownSKUIsDoubtedOnlyOnEvidence(t *testing.T) {
	const nine = "MUG-1 TEE-L CUP LID JAR PAN POT BOWL FORK"
	masters := func(text string) (all []sku.Master) {
		for code := range strings.FieldsSeq(text) {
			all = append(all, sku.Master(code))
		}
		return all
	}
	for name, c := range map[string]struct{ products, kits, stocked, file, want string }{
		"the first day":                {file: "CUP CPU", want: "CPU CUP"},
		"a slip for a stocked SKU":     {stocked: "CUP", file: "CUP CPU LID", want: "CPU? LID"},
		"a slip that is stocked":       {products: "CUP", stocked: "CPU", file: "CPU"},
		"records for everything else":  {products: nine, file: "CUP KETTLE", want: "KETTLE?"},
		"a new number":                 {products: nine, file: "MUG-2", want: "MUG-2"},
		"a new size":                   {products: nine, file: "TEE-XL", want: "TEE-XL"},
		"stock that has no record":     {products: nine, stocked: "SPOON", file: "KETTLE", want: "KETTLE"},
		"records only for the kits":    {kits: nine, file: "KETTLE", want: "KETTLE"},
		"too few records to be a rule": {products: "CUP LID", file: "CUP LID KETTLE", want: "KETTLE"},
	} {
		existing := known.SKUs{Products: map[sku.Master]bool{}, Stocked: map[sku.Master]bool{}}
		for _, master := range masters(c.products + " " + c.kits) {
			existing.Products[master] = c.kits != ""
		}
		for _, master := range masters(c.stocked) {
			existing.Stocked[master] = true
		}
		var got []string // a ? marks one that is refused
		for master, u := range judgeSKUs(masters(c.file), existing) {
			if u.doubt != "" {
				master += "?"
			}
			got = append(got, string(master))
		}
		slices.Sort(got)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
