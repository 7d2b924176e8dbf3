package connect

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// dialogue reads answers from a terminal or a pipe.
type dialogue struct {
	in    *os.File
	lines *bufio.Reader
	out   io.Writer
	// isTerminal means that there is a person to put a choice to.
	isTerminal bool
	// reading gets the line that is being waited for. A wait that is given up leaves it to the next.
	reading chan answer
}

type answer struct {
	text string
	err  error
}

func newDialogue(in *os.File, out io.Writer) *dialogue {
	return &dialogue{in: in, lines: bufio.NewReader(in), out: out, isTerminal: term.IsTerminal(int(in.Fd()))}
}

func (d *dialogue) say(format string, args ...any) { fmt.Fprintf(d.out, format+"\n", args...) }

// prompt is only for a terminal.
func (d *dialogue) prompt(question string) {
	if d.isTerminal {
		fmt.Fprint(d.out, question, " ")
	}
}

// next has a line read. Whoever receives it calls took.
func (d *dialogue) next() <-chan answer {
	if d.reading == nil {
		d.reading = make(chan answer, 1)
		go d.readLine(d.reading)
	}
	return d.reading
}

func (d *dialogue) took() { d.reading = nil }

func (d *dialogue) readLine(into chan<- answer) {
	text, err := d.lines.ReadString('\n')
	if text != "" { // a last line needs no end
		err = nil
	}
	into <- answer{strings.TrimSpace(text), err}
}

func (d *dialogue) ask(ctx context.Context, question string) (string, error) {
	d.prompt(question)
	select {
	case got := <-d.next():
		d.took()
		return got.text, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// askSecret keeps the answer off the screen.
func (d *dialogue) askSecret(ctx context.Context, question string) (string, error) {
	if !d.isTerminal {
		return d.ask(ctx, question)
	}
	terminal := int(d.in.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	defer d.say("")
	d.prompt(question)
	typed := make(chan answer, 1)
	go func() {
		text, err := term.ReadPassword(terminal)
		typed <- answer{strings.TrimSpace(string(text)), err}
	}()
	select {
	case got := <-typed:
		return got.text, got.err
	case <-ctx.Done():
		_ = term.Restore(terminal, before) // the command is ending in any case
		return "", ctx.Err()
	}
}
