package words

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// shown are the enums that pages name.
var shown = []protoreflect.Enum{
	inventoryv1.ReservationState(0), inventoryv1.Bucket(0), inventoryv1.Cause(0), channelsyncv1.OrderState(0), dispatchv1.TaskState(0), dispatchv1.Action(0),
	transferv1.TransferState(0), transferv1.TransportMode(0), transferv1.Step(0), transferv1.DiscrepancyKind(0), transferv1.Resolution(0),
	reconciliationv1.TicketState(0), reconciliationv1.Plan(0), reconciliationv1.Step(0), reconciliationv1.FindingKind(0), reconciliationv1.FindingState(0),
	reconciliationv1.OwedKind(0), reconciliationv1.Doubt(0), reconciliationv1.RefundState(0), reconciliationv1.PaymentStatus(0),
	reconciliationv1.EntryType(0),
}

func TestChineseHasEveryPhraseAndNoOther(t *testing.T) {
	used := map[string]bool{}
	for _, enum := range shown {
		for i := 1; i < enum.Descriptor().Values().Len(); i++ {
			value := enum.Descriptor().Values().Get(i)
			used[english(value)] = true
			if _, particular := chinese[string(value.FullName())]; particular {
				used[string(value.FullName())] = true
			}
		}
	}
	// In Go, a phrase is what is said, a series' name, or a map's value that starts with a capital.
	phrase := regexp.MustCompile(`(?:[{(]t |Say\(|Name: )"([^"]+)"|": +"([A-Z][^"]+)"`)
	for _, pattern := range []string{"../web/*.go", "../web/templates/*.html", "../web/templates/pages/*.html"} {
		files, _ := filepath.Glob(pattern)
		for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range phrase.FindAllStringSubmatch(string(text), -1) {
				used[match[1]+match[2]] = true
			}
		}
	}
	verbs := regexp.MustCompile(`%[.\d]*[a-z]`)
	for _, text := range slices.Sorted(maps.Keys(used)) {
		if translated := chinese[text]; translated == "" || !slices.Equal(verbs.FindAllString(text, -1), verbs.FindAllString(translated, -1)) {
			t.Errorf("%q is translated as %q", text, translated)
		}
	}
	for text := range chinese {
		if !used[text] {
			t.Errorf("%q is not used", text)
		}
	}
}

func TestAChoiceOfLanguageComesBeforeTheBrowsers(t *testing.T) {
	for preferences, want := range map[[2]string]Language{
		{"", ""}: English, {"", "zh,en;q=0.8"}: Chinese, {"", "de, zh-CN;q=0.5"}: Chinese, {"en", "zh-CN"}: English, {"<b>", "fr"}: English,
	} {
		if got := Choose(preferences[:]...); got != want {
			t.Errorf("%q gives %s, want %s", preferences, got, want)
		}
	}
}
