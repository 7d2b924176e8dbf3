package durable

import (
	"regexp"
	"strings"
	"testing"
)

func TestAWorkflowIDIsEscapedOnlyIfItIsNotASCII(t *testing.T) {
	long := strings.Repeat("x", 300)
	for name, want := range map[string]string{
		"t1":          "transfer/t1",
		`a b/"c"%20~`: `transfer/a b/"c"%20~`,
		long:          "transfer/" + long,
		"Köln-1":      "transfer:K~C3~B6ln-1",
		"海运-1":        "transfer:~E6~B5~B7~E8~BF~90-1",
		"🚢 100%~":     "transfer:~F0~9F~9A~A2 100~25~7E",
	} {
		if got := WorkflowID("transfer", name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestEachNameHasItsOwnWorkflowIDThatTemporalTakes(t *testing.T) {
	taken := regexp.MustCompile(`^[ -~]{1,255}$`)
	longest := strings.Repeat("海", 42) + "/" + strings.Repeat("订", 42)
	names := map[string]string{}
	for _, name := range []string{"海", "%E6%B5%B7", "~E6~B5~B7", ":~E6~B5~B7", "海海", "海~E6~B5~B7", longest + "/1.1", longest + "/1.2"} {
		id := WorkflowID("compensation", name)
		if !taken.MatchString(id) {
			t.Errorf("%q gives %q, which is too long or not ASCII", name, id)
		}
		if names[id] != "" {
			t.Errorf("%q and %q both give %q", name, names[id], id)
		}
		names[id] = name
	}
}
