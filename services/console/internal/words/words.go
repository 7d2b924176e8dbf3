// Package words puts the console's own text into the reader's language.
package words

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/language"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Language is a BCP 47 tag.
type Language string

const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

// Languages lists them all, the default first.
var Languages = []Language{English, Chinese}

var matcher = language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese})

// Choose returns the best language for the first preference that has one. Each is a tag, or an
// Accept-Language header.
func Choose(preferences ...string) Language {
	_, index := language.MatchStrings(matcher, preferences...)
	return Languages[index]
}

//go:embed zh-CN.json
var chineseJSON []byte

// chinese is keyed by the English text, or by an enum value's full name where that text has two senses.
var chinese = func() (all map[string]string) {
	if err := json.Unmarshal(chineseJSON, &all); err != nil {
		panic(err)
	}
	return all
}()

// Say translates English text, which is a format if there are values.
func (l Language) Say(english string, values ...any) string {
	if translated, ok := chinese[english]; ok && l == Chinese {
		english = translated
	}
	if len(values) == 0 {
		return english
	}
	return fmt.Sprintf(english, values...)
}

// Name is how people read an enum's value: TRANSFER_STATE_ON_OCEAN is "On ocean".
func (l Language) Name(value protoreflect.Enum) string {
	described := value.Descriptor().Values().ByNumber(value.Number())
	if described == nil || value.Number() == 0 {
		return ""
	}
	if particular, ok := chinese[string(described.FullName())]; ok && l == Chinese {
		return particular
	}
	return l.Say(english(described))
}

var (
	capital  = regexp.MustCompile(`[A-Z]`)
	initials = strings.NewReplacer("Sku", "SKU", " eta", " ETA")
)

func english(value protoreflect.EnumValueDescriptor) string {
	prefix := len(capital.FindAllString(string(value.Parent().Name()), -1))
	name := strings.Join(strings.Split(string(value.Name()), "_")[prefix:], " ")
	return initials.Replace(name[:1] + strings.ToLower(name[1:]))
}
