package reports

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

const jsonBuffer = 256 << 10

// printing is one run of a report.
type printing[R any] struct {
	report[R]
	basis
	stream *stream

	rows, uncostedRows int
}

func (p *printing[R]) print(o Options) error {
	var err error
	switch {
	case o.JSON:
		err = p.printJSON(os.Stdout)
	case o.Output != "":
		err = p.writeFile(o.Output)
	default:
		return p.printTable(os.Stdout)
	}
	if err != nil {
		return err
	}
	return printLines(os.Stderr, p.about())
}

func printLines(to io.Writer, lines []string) error {
	_, err := fmt.Fprintln(to, strings.Join(lines, "\n"))
	return err
}

func (p *printing[R]) printJSON(to io.Writer) error {
	form, err := newJSONForm(p.message.ProtoReflect().Descriptor())
	if err != nil {
		return err
	}
	out, garbled := bufio.NewWriterSize(to, jsonBuffer), false
	err = p.stream.each(func(row []byte) error {
		p.rows++
		line := form.append(out.AvailableBuffer(), scan(row, &garbled))
		if garbled {
			return errGarbled
		}
		_, err := out.Write(append(line, '\n'))
		return err
	})
	return errors.Join(err, out.Flush())
}

// eachLine hands emit every line of the report.
func (p *printing[R]) eachLine(v view[R], emit func([]table.Cell) error) error {
	return p.stream.each(func(wire []byte) error {
		row, err := p.decode(wire)
		if err != nil {
			return err
		}
		p.rows++
		if p.hasUncosted != nil && p.hasUncosted(row) {
			p.uncostedRows++
		}
		return v.lines(row, emit)
	})
}

var errNoMoreWanted = errors.New("the file takes no more rows")

func (p *printing[R]) writeFile(path string) error {
	out := table.Output{Path: path, ImportsBack: p.importsBack, About: p.about}
	if path == standardOutput {
		out.Path = ""
	}
	var header []table.Cell
	for _, h := range p.file.heads {
		header = append(header, table.Text(h.name))
	}
	return out.Write(func(yield func([]table.Cell, error) bool) {
		if !yield(header, nil) {
			return
		}
		err := p.eachLine(p.file, func(line []table.Cell) error {
			if !yield(line, nil) {
				return errNoMoreWanted
			}
			return nil
		})
		if err != nil && !errors.Is(err, errNoMoreWanted) {
			yield(nil, err)
		}
	})
}

func (p *printing[R]) printTable(to io.Writer) error {
	err := printLines(to, append(p.heading(), ""))
	if err != nil {
		return err
	}
	var header []string
	for _, h := range p.screen.heads {
		header = append(header, strings.ToUpper(h.name))
	}
	out, sums := table.NewScreen(to, header), newTotals(p.screen.heads)
	err = p.eachLine(p.screen, func(line []table.Cell) error {
		sums.add(line)
		return out.Add(line)
	})
	if err != nil {
		return err
	}
	for _, line := range sums.lines() {
		err = errors.Join(err, out.Add(line))
	}
	return errors.Join(err, out.Flush(), printLines(to, append([]string{""}, p.footing()...)))
}

// about is what a table has around it, for the other forms.
func (p *printing[R]) about() []string { return slices.Concat(p.heading(), p.footing()) }

func (p *printing[R]) heading() []string {
	h := p.stream.heading
	return []string{
		fmt.Sprintf("%s. Time zone: %s. Currency: %s.", p.title, p.clock.Zone, h.GetCurrency()),
		describeReading(h, p.clock.Zone) + " " + describeClosing(h),
	}
}

func (p *printing[R]) footing() []string {
	lines := []string{fmt.Sprintf("Rows: %d.", p.rows)}
	if p.uncostedRows > 0 {
		lines = append(lines,
			fmt.Sprintf("Rows with units of no known cost: %d. Those units are counted as uncosted, and the values leave them out.", p.uncostedRows),
			"To give opening stock its cost, run `tallyport stock import` on a file with a column `unit cost`.",
			"To give a purchase its price or its exchange rate, run `tallyport purchase amend`.")
	}
	if p.remarks != nil {
		lines = append(lines, p.remarks()...)
	}
	return lines
}
