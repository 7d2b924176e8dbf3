package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tallyport/tallyport/pkg/access"
)

const preface = `<!-- Made by make generate from proto/. Do not edit. -->
# %s

Fields have their JSON names, as grpcurl takes them. [Common](common.md) has the error reasons and the
rules for strings, and [Access](../access.md) the roles. Beside those listed, ` + "`admin`" + ` may make every call.
`

// page is the reference of one package.
type page struct {
	bytes.Buffer
	pkg protoreflect.FullName
	// bodies are the requests and responses, which are shown with their calls.
	bodies map[protoreflect.FullName]bool
}

func render(pkg protoreflect.FullName, files []protoreflect.FileDescriptor) []byte {
	p := &page{pkg: pkg, bodies: map[protoreflect.FullName]bool{}}
	fmt.Fprintf(p, preface, pkg)
	var types []protoreflect.Descriptor
	var rules []protoreflect.ExtensionDescriptor
	for _, file := range files {
		for _, service := range all(file.Services()) {
			p.service(service)
		}
		types, rules = append(types, typesIn(file)...), append(rules, all(file.Extensions())...)
	}
	p.WriteString("\n## Types\n")
	slices.SortFunc(types, func(a, b protoreflect.Descriptor) int { return cmp.Compare(a.FullName(), b.FullName()) })
	for _, t := range types {
		if !p.bodies[t.FullName()] {
			p.definition(t)
		}
	}
	if len(rules) > 0 {
		p.WriteString("\n## Rules for strings\n\n| Rule | A string | Meaning |\n|---|---|---|\n")
	}
	for _, rule := range rules {
		fmt.Fprintf(p, "| `%s` | %s | %s |\n", rule.Name(), demandOf(rule), cell(comment(rule)))
	}
	return p.Bytes()
}

func typesIn(parent interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
}) (types []protoreflect.Descriptor) {
	for _, message := range all(parent.Messages()) {
		if !message.IsMapEntry() {
			types = append(append(types, message), typesIn(message)...)
		}
	}
	for _, enum := range all(parent.Enums()) {
		types = append(types, enum)
	}
	return types
}

func (p *page) service(service protoreflect.ServiceDescriptor) {
	p.heading("## "+string(service.Name()), service)
	var links []string
	for _, method := range all(service.Methods()) {
		links = append(links, fmt.Sprintf("[%s](#%s)", method.Name(), strings.ToLower(string(method.Name()))))
	}
	fmt.Fprintf(p, "\n%s\n", strings.Join(links, " ·\n"))
	for _, method := range all(service.Methods()) {
		p.heading("### "+string(method.Name()), method)
		if rule, served := access.RuleOf(fmt.Sprintf("/%s/%s", service.FullName(), method.Name())); served {
			fmt.Fprintf(p, "\nRoles: %s.\n", roles(rule))
		}
		p.fields("Request", method.Input())
		if method.IsStreamingServer() {
			p.fields("Each response", method.Output())
		} else {
			p.fields("Response", method.Output())
		}
		p.bodies[method.Input().FullName()], p.bodies[method.Output().FullName()] = true, true
	}
}

func roles(rule access.Rule) string {
	var names []string
	for _, role := range access.Roles {
		if slices.Contains(rule.Roles, role) {
			names = append(names, "`"+string(role)+"`")
		}
	}
	return cmp.Or(strings.Join(names, ", "), "only `admin`")
}

func (p *page) heading(title string, d protoreflect.Descriptor) {
	fmt.Fprintf(p, "\n%s\n", title)
	if text := comment(d); text != "" {
		fmt.Fprintf(p, "\n%s\n", text)
	}
}

func (p *page) definition(d protoreflect.Descriptor) {
	p.heading("### "+localName(d), d)
	switch d := d.(type) {
	case protoreflect.MessageDescriptor:
		p.fields("Field", d)
	case protoreflect.EnumDescriptor:
		p.WriteString("\n| Value | Meaning |\n|---|---|\n")
		for _, value := range all(d.Values()) {
			if value.Number() != 0 || comment(value) != "" {
				fmt.Fprintf(p, "| `%s` | %s |\n", value.Name(), cell(comment(value)))
			}
		}
	}
}

func (p *page) fields(title string, message protoreflect.MessageDescriptor) {
	if message.Fields().Len() > 0 {
		fmt.Fprintf(p, "\n| %s | Type | Meaning |\n|---|---|---|\n", title)
	}
	for _, field := range all(message.Fields()) {
		kind := strings.Join(append([]string{p.typeOf(field)}, limitsOf(field)...), "; ")
		fmt.Fprintf(p, "| `%s` | %s | %s |\n", field.JSONName(), strings.ReplaceAll(kind, "|", `\|`), cell(meaning(field)))
	}
}

// meaning puts what is said of a choice between fields on the first of them.
func meaning(field protoreflect.FieldDescriptor) string {
	choice := field.ContainingOneof()
	switch {
	case choice == nil || choice.IsSynthetic():
		return comment(field)
	case choice.Fields().Get(0) == field:
		return fmt.Sprintf("One of *%s*. %s %s", choice.Name(), comment(choice), comment(field))
	default:
		return fmt.Sprintf("One of *%s*. %s", choice.Name(), comment(field))
	}
}

func (p *page) typeOf(field protoreflect.FieldDescriptor) string {
	if field.IsMap() {
		return "map to " + p.typeOf(field.MapValue())
	}
	name := field.Kind().String()
	if field.Message() != nil {
		name = p.link(field.Message())
	} else if field.Enum() != nil {
		name = p.link(field.Enum())
	}
	if field.IsList() {
		return "list of " + name
	} else if field.HasOptionalKeyword() {
		return "optional " + name
	}
	return name
}

func (p *page) link(d protoreflect.Descriptor) string {
	if !ours(d) {
		return string(d.Name())
	}
	var file string
	if pkg := d.ParentFile().Package(); pkg != p.pkg {
		file = pageOf(pkg)
	}
	return fmt.Sprintf("[%s](%s#%s)", localName(d), file, anchor(d))
}

func localName(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), string(d.ParentFile().Package())+".")
}

// anchor leads to a type's heading. A request or response is under that of its call.
func anchor(d protoreflect.Descriptor) string {
	name, isRequest := strings.CutSuffix(localName(d), "Request")
	if !isRequest {
		name = strings.TrimSuffix(name, "Response")
	}
	return strings.ToLower(strings.ReplaceAll(name, ".", ""))
}

var markdown = strings.NewReplacer("\n ", "\n", "<", `\<`, "*", `\*`, `\`, `\\`)

func comment(d protoreflect.Descriptor) string {
	return strings.TrimSpace(markdown.Replace(d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments))
}

func cell(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
}
