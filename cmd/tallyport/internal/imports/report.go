package imports

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// report tells the user about single rows on standard error, around a progress bar if that is a
// terminal.
type report struct {
	out *bufio.Writer
	bar *progressbar.ProgressBar

	badRows int
}

func newReport() *report { return &report{out: bufio.NewWriter(os.Stderr)} }

func (r *report) note(at table.Place, format string, args ...any) {
	r.clear()
	fmt.Fprintf(r.out, "%s: %s\n", at, fmt.Sprintf(format, args...))
}

// passedOver notes the rows and columns of a file that were not read.
func (r *report) passedOver(t *table.Table) {
	for _, row := range t.LeftOut {
		r.note(table.Place{Path: t.Path, Line: row.Line}, "left out as %s", row.Reason)
	}
	if len(t.OtherSheets) > 0 {
		r.note(table.Place{Path: t.Path}, "sheets not read: %q; if one has your own rows, import it with --sheet", t.OtherSheets)
	}
	if unread := t.Unread(); len(unread) > 0 {
		r.note(table.Place{Path: t.Path}, "columns not read: %s; if one matters, name it with --columns", strings.Join(unread, ", "))
	}
}

// bad notes a row that cannot be used.
func (r *report) bad(at table.Place, format string, args ...any) {
	r.badRows++
	r.note(at, format, args...)
}

// good notes the row's fault, if it has one.
func (r *report) good(row *table.Row) bool {
	if err := row.Err(); err != nil {
		r.bad(row.Place(), "%v", err)
	}
	return row.Err() == nil
}

// requireGood stops an import that has bad rows, unless it was told to skip them.
func (r *report) requireGood(skipInvalid bool) error {
	if r.badRows > 0 && !skipInvalid {
		return fmt.Errorf("bad rows: %d; nothing was applied: correct them, or pass --skip-invalid", r.badRows)
	}
	return nil
}

func (r *report) begin(what string, total int) {
	r.flush()
	if term.IsTerminal(int(os.Stderr.Fd())) && total > 0 {
		r.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(what),
			progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	}
}

func (r *report) advance(done int) {
	r.flush()
	if r.bar != nil {
		_ = r.bar.Add(done) // the bar is an ornament
	}
}

func (r *report) clear() {
	if r.bar != nil && r.out.Buffered() == 0 {
		_ = r.bar.Clear()
	}
}

func (r *report) flush() { _ = r.out.Flush() } // there is nowhere left to report a failure
