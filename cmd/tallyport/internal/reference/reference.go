// Package reference writes the page of every command and setting, from the model that parses them.
package reference

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const preface = `<!-- Made by make generate from the command line's model. Do not edit. -->
# Commands and settings

A flag overrides its variable. Those that say what one run does have none. Flags that several commands take are listed once, under
[Shared flags](#shared-flags).
`

// Command prints the page.
type Command struct{}

// group is flags that the same commands take.
type group struct {
	commands []*kong.Node
	flags    []*kong.Flag
}

func (Command) Run(parsed *kong.Context) error {
	var page strings.Builder
	page.WriteString(preface)
	commands := parsed.Model.Leaves(true)
	groups := groupFlags(commands)
	shared := slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return len(g.commands) == 1 })
	for _, command := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", command.Path(), command.Help)
		for _, argument := range command.Positional {
			fmt.Fprintf(&page, "\n`%s`: %s\n", argument.Summary(), argument.Help)
		}
		for _, g := range groups {
			if slices.Equal(g.commands, []*kong.Node{command}) {
				writeFlags(&page, g.flags)
			}
		}
		var links []string
		for i, g := range shared {
			if slices.Contains(g.commands, command) {
				links = append(links, fmt.Sprintf("[%s](#shared-%d)", g.title(), i+1))
			}
		}
		if len(links) > 0 {
			fmt.Fprintf(&page, "\nShared: %s.\n", strings.Join(links, ", "))
		}
	}
	page.WriteString("\n## Shared flags\n")
	for i, g := range shared {
		var names []string
		for _, command := range g.commands {
			names = append(names, "`"+command.Path()+"`")
		}
		fmt.Fprintf(&page, "\n### <a id=\"shared-%d\"></a>%s\n\nFor %s.\n", i+1, g.title(), strings.Join(names, ", "))
		writeFlags(&page, g.flags)
	}
	_, err := io.WriteString(parsed.Stdout, page.String())
	return err
}

// groupFlags counts two flags as one if their rows would be the same.
func groupFlags(commands []*kong.Node) (groups []group) {
	var distinct []*kong.Flag
	takers := map[string][]*kong.Node{}
	for _, command := range commands {
		for _, flag := range command.Flags {
			if takers[row(flag)] == nil {
				distinct = append(distinct, flag)
			}
			takers[row(flag)] = append(takers[row(flag)], command)
		}
	}
	for _, flag := range distinct {
		i := slices.IndexFunc(groups, func(g group) bool { return slices.Equal(g.commands, takers[row(flag)]) })
		if i < 0 {
			i, groups = len(groups), append(groups, group{commands: takers[row(flag)]})
		}
		groups[i].flags = append(groups[i].flags, flag)
	}
	return groups
}

func (g group) title() string {
	if len(g.flags) == 1 {
		return "`--" + g.flags[0].Name + "`"
	}
	return fmt.Sprintf("`--%s` and %d more", g.flags[0].Name, len(g.flags)-1)
}

func writeFlags(page *strings.Builder, flags []*kong.Flag) {
	page.WriteString("\n| Flag | Variable | Default | Meaning |\n|---|---|---|---|\n")
	for _, flag := range flags {
		page.WriteString(row(flag))
	}
}

func row(flag *kong.Flag) string {
	usage, otherwise := strings.TrimSpace("--"+flag.Name+" "+flag.PlaceHolder), code(flag.Default)
	if flag.Required {
		otherwise = "Required"
	}
	help := strings.NewReplacer(" ("+flag.Default+")", "", "|", `\|`).Replace(flag.Help)
	return fmt.Sprintf("| %s | %s | %s | %s |\n", code(usage), code(strings.Join(flag.Envs, ", ")), otherwise, help)
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
