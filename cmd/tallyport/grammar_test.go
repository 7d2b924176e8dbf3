package main

import (
	"testing"

	"github.com/alecthomas/kong"
)

func TestOnlyTheNamedCommandIsBuilt(t *testing.T) {
	all := kong.Must(new(commands)).Model.Children
	wanted := map[string]int{"--help": len(all), "stok": len(all)}
	for _, command := range all {
		wanted[command.Name] = 1
	}
	wanted["reference"] = len(all)

	for first, want := range wanted {
		got := kong.Must(grammar([]string{first})).Model.Children
		if len(got) != want || want == 1 && got[0].Name != first {
			t.Errorf("%s: got %d commands, from %s on, want %d", first, len(got), got[0].Name, want)
		}
	}
}
