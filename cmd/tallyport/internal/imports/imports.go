// Package imports holds the commands that bring sellers' files into Tallyport.
package imports

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// batchSize is the most requests that a batch call takes.
const batchSize = 1000

// Options are the flags that every import has.
type Options struct {
	operator.Remote `embed:""`
	Columns         map[string]string `mapsep:"," placeholder:"FIELD=HEADER,..." help:"The file's own names for its columns."`
	Encoding        string            `placeholder:"NAME" help:"For text that is neither UTF-8 nor marked UTF-16: gbk, shift_jis, windows-1252, ..."`
	JSON            bool              `help:"Print the summary as JSON."`
}

// eachRow hands use every row of a file that has one of the layouts. The last is Tallyport's own,
// and the only one that is tried with --columns.
func (o Options) eachRow(path string, layouts []table.Layout, use func(*table.Table, *table.Row)) error {
	if len(o.Columns) > 0 {
		renamed, err := layouts[len(layouts)-1].Renamed(o.Columns)
		if err != nil {
			return err
		}
		layouts = []table.Layout{renamed}
	}
	t, err := table.Open(path, o.Encoding, layouts)
	if err != nil {
		return err
	}
	defer t.Close()
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		use(t, row)
	}
	return nil
}

// summarise prints an import's result to standard output, which has nothing else on it.
func (o Options) summarise(summary fmt.Stringer) error {
	if o.JSON {
		return json.NewEncoder(os.Stdout).Encode(summary)
	}
	_, err := fmt.Println(summary)
	return err
}

// report tells the user about single rows on standard error, around a progress bar if that is a
// terminal.
type report struct {
	out *bufio.Writer
	bar *progressbar.ProgressBar
}

func newReport() *report { return &report{out: bufio.NewWriter(os.Stderr)} }

func (r *report) note(at table.Place, format string, args ...any) {
	r.clear()
	fmt.Fprintf(r.out, "%s: %s\n", at, fmt.Sprintf(format, args...))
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
