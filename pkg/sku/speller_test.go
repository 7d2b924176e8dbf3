package sku

import (
	"fmt"
	"testing"
)

func TestASlipIsToldFromASibling(t *testing.T) {
	speller := NewSpeller([]Master{"MUG-1", "MUG-12", "MUG-100", "TEE-L", "TEE-XL", "CUP", "STRAW", "CABLE-1.5M", "007", "CELL-AA", "BAG-LARGE", "CASE-S21", "杯子-1"})
	for typed, want := range map[Master]Master{
		"MGU-1": "MUG-1", "CPU": "CUP", "TEE-LX": "TEE-XL",
		"MUG-1O0": "MUG-100", "MUG-I": "MUG-1", "MUG-L": "MUG-1",
		"MUG1": "MUG-1", "MUG_1": "MUG-1", "MUG 1": "MUG-1", "MUG–1": "MUG-1", "杯子1": "杯子-1", "CABLE-1,5M": "CABLE-1.5M",
		"MUG-01": "MUG-1", "7": "007",
		"MUGG-1": "MUG-1", "STRW": "STRAW", "STRRAW": "STRAW",

		"MUG-2": "", "MUG-21": "", "MUG-10": "", "MUG-1-2": "", "TEE-XXL": "", "TEE-M": "", "CABLE-15M": "", "CABLE-1.05M": "",
		"CELL-AAA": "", "BAG-XLARGE": "", "CASE-S21+": "", "CAP": "", "CUPS": "", "子杯-1": "",
	} {
		if got := speller.SlipFor(typed); got != want {
			t.Errorf("%s is a slip for %q, want %q", typed, got, want)
		}
	}
}

func TestAVariantDiffersOnlyInItsClosingNumberOrSize(t *testing.T) {
	speller := NewSpeller([]Master{"MUG-1", "TEE-L", "1001", "BOWL"})
	for typed, want := range map[Master]bool{"MUG-20": true, "TEE-2XL": true, "TEE-S": true, "MUG-RED": false, "JUG-1": false, "1002": false, "BOWS": false} {
		if got := speller.IsVariant(typed); got != want {
			t.Errorf("%s: %v, want %v", typed, got, want)
		}
	}
}

func TestTheNearestSKUIsFoundWhereverTheMistakeIs(t *testing.T) {
	known := []Master{"KETTLE-RED"}
	for i := range 500 {
		known = append(known, Master(fmt.Sprint("JAR-", i)), Master(fmt.Sprint("NAPKIN-", i)))
	}
	speller := NewSpeller(known)
	for _, typed := range []Master{"AETTLE-RED", "KETTLE-REX", "KETSLE-RED"} {
		if got := speller.Nearest(typed); got != "KETTLE-RED" {
			t.Errorf("%s is nearest to %s", typed, got)
		}
	}
	if got := speller.Nearest("MUG"); got != "" {
		t.Errorf("though none is like it, %s is nearest", got)
	}
}
