package operator

import (
	"strings"
	"testing"
)

func TestColumnsLineUpAroundChineseNames(t *testing.T) {
	var got strings.Builder
	out := newColumns(&got)
	out.row("马克杯-红", 7)
	out.row("MUG", 12)
	err := out.Flush()
	if want := "马克杯-红  7\nMUG        12\n"; err != nil || got.String() != want {
		t.Errorf("got (%v)\n%swant\n%s", err, &got, want)
	}
}
