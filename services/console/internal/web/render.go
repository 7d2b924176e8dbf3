package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/console/internal/words"
)

//go:embed templates
var templateFiles embed.FS

// templates holds each page, with the layout and the shared parts, in each language.
type templates map[words.Language]map[string]*template.Template

func parseTemplates() (templates, error) {
	pages, err := fs.Glob(templateFiles, "templates/pages/*.html")
	all := templates{}
	for _, l := range words.Languages {
		all[l] = map[string]*template.Template{}
		for i := 0; i < len(pages) && err == nil; i++ {
			all[l][strings.TrimSuffix(path.Base(pages[i]), ".html")], err = template.New("layout.html").Funcs(functions(l)).ParseFS(templateFiles, "templates/*.html", pages[i])
		}
	}
	return all, err
}

func functions(l words.Language) template.FuncMap {
	return template.FuncMap{
		"t": l.Say, "name": l.Name, "tone": tone, "link": link, "number": grouped, "requestID": client.NewRequestID, "amount": money.Format,
		"money":  func(m *commonv1.Money) string { return money.Format(m.GetAmount(), m.GetCurrency()) },
		"format": func(stamp *timestamppb.Timestamp, layout string) string { return stamp.AsTime().Format(layout) },
	}
}

var digits = message.NewPrinter(language.English)

func grouped(n int64) string { return digits.Sprint(n) }

// brief is a duration in its largest unit.
func brief(l words.Language, d time.Duration) string {
	switch {
	case d < time.Minute:
		return l.Say("%.1f s", d.Seconds())
	case d < time.Hour:
		return l.Say("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return l.Say("%.0f h", d.Hours())
	default:
		return l.Say("%.0f days", d.Hours()/24)
	}
}

var enumPrefix = regexp.MustCompile(`^.*?_(STATE|TYPE)_`)

// tone is the colour of a state, or of an entry in a history.
func tone(state protoreflect.Enum) string {
	name := enumPrefix.ReplaceAllString(fmt.Sprint(state), "")
	switch name {
	case "AVAILABLE", "DELIVERED", "SHIPPED", "APPROVED", "RESOLVED", "PAID", "STEP_DONE", "REFUND_REPORTED":
		return "good"
	case "NEEDS_APPROVAL", "CUSTOMS_HOLD", "UNASSIGNED", "RETURNING", "HELD", "UNPAID", "OPEN", "BOOKED", "REFUND_BOOKED", "BY_HAND", "STEP_BY_HAND":
		return "warn"
	case "NEEDS_ACTION", "FAILED", "LOST", "STEP_FAILED":
		return "bad"
	case "CANCELLED", "DISMISSED", "RELEASED", "EXPIRED", "RETURNED", "DRAFT":
		return "quiet"
	default:
		return "info"
	}
}

func (v *visit) show(page string, data any) { v.showAs(http.StatusOK, page, data) }

// showAs renders the whole page first, so that a failure leaves no half of one.
func (v *visit) showAs(status int, page string, data any) {
	var html bytes.Buffer
	err := v.templates[v.Language][page].Execute(&html, struct {
		Visit *visit
		Page  any
	}{v, data})
	if err != nil {
		v.Log.ErrorContext(v.ctx, "a page cannot be shown", "page", page, "error", err)
		http.Error(v.w, "internal error", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w) // the browser may have left
}
