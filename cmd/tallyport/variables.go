package main

import "github.com/alecthomas/kong"

// keepSettingsVariables leaves an environment variable only to the flags, and the flags of commands,
// that are tagged as settings. The others say what one run does, and a TALLYPORT_FULL left in a
// shell must not zero the stock that a later import leaves out.
func keepSettingsVariables(parser *kong.Kong) error {
	for _, command := range parser.Model.Leaves(false) {
		settings := false
		for node := command; node.Parent != nil; node = node.Parent {
			settings = settings || node.Tag.Has("setting")
		}
		for _, flag := range command.Flags {
			if !settings && !flag.Tag.Has("setting") {
				flag.Envs, flag.Tag.Envs = nil, nil
			}
		}
	}
	return nil
}
