package carrier

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const boxA, boxB = "CSQU3054383", "TCNU7200794"

var start = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func onDay(text string) time.Time {
	days, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return start.Add(time.Duration(days * float64(day)))
}

// world is a transfer from China to Germany, created on day 0, with the real rules behind it.
type world struct {
	t *testing.T
	transfer.Transfer
	countries Countries
	timeline  []transfer.Entry
	reports   []Report
	now       time.Time
	reading   Reading
}

// play takes lines that are separated by semicolons. Each is a step by hand or an event.
func play(t *testing.T, destination, script string) *world {
	w := &world{t: t, countries: Countries{"CN", destination}, now: start}
	w.byHand(transfer.Command{
		Step: transfer.Create, Counts: []transfer.Count{{SKU: "A", Quantity: 1}},
		Terms: transfer.Terms{Origin: "here", Destination: "there", Mode: transfer.Ocean, CrossBorder: destination != "CN"},
	})
	for line := range strings.SplitSeq(script, ";") {
		w.do(strings.Fields(line))
	}
	return w
}

func (w *world) do(words []string) {
	w.now = w.now.Add(time.Minute)
	switch {
	case words[0] == "day":
		w.now = onDay(words[1])
	case words[0] == strings.ToUpper(words[0]):
		w.receive(words)
	default:
		w.byHand(command(words))
	}
	w.follow()
}

// command reads a step and its evidence, as in "file box bill eta=30".
func command(words []string) transfer.Command {
	c := transfer.Command{Step: map[string]transfer.Step{
		"file": transfer.FileEvidence, "dispatch": transfer.Dispatch, "depart": transfer.Depart, "update": transfer.UpdateETA,
		"hold": transfer.HoldAtCustoms, "clear": transfer.ClearCustoms, "recall": transfer.Recall,
	}[words[0]]}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		d := &c.Documents
		map[string]func(){
			"box":      func() { c.Containers = append(c.Containers, transfer.Container{Number: boxA, Seal: "S"}) },
			"boxB":     func() { c.Containers = append(c.Containers, transfer.Container{Number: boxB, Seal: "S"}) },
			"unsealed": func() { c.Containers = append(c.Containers, transfer.Container{Number: boxA}) },
			"loose":    func() { c.LooseCargo = true },
			"export":   func() { d.ExportDeclaration = "E" },
			"bill":     func() { d.BillOfLading = cmp.Or(value, "B1") },
			"master":   func() { d.MasterBillOfLading = value },
			"from":     func() { d.PortOfLoading = value },
			"to":       func() { d.PortOfDischarge = value },
			"release":  func() { d.Release, d.DutyReceipt = "R", "D" },
			"eta":      func() { c.ETA = onDay(value) },
			"on":       func() { c.OccurredAt = onDay(value) },
		}[name]()
	}
	return c
}

// receive reads an event, as in "EST ARRI DEHAM 30 made=5". It comes once it has happened, or been made.
func (w *world) receive(words []string) {
	e := Event{Classifier: words[0], Code: words[1], Place: strings.Trim(words[2], "-"), Time: onDay(words[3]), Containers: []string{boxA}}
	switch e.Code {
	case "ARRI", "DEPA":
		e.Type, e.Mode = "TRANSPORT", "VESSEL"
	case "HOLD", "RELS":
		e.Type, e.DocumentType = "SHIPMENT", "CUS"
	default:
		e.Type = "EQUIPMENT"
	}
	for _, word := range words[4:] {
		name, value, _ := strings.Cut(word, "=")
		map[string]func(){
			"boxB":     func() { e.Containers = []string{boxB} },
			"nobox":    func() { e.Containers = nil },
			"bill":     func() { e.BillsOfLading = []string{cmp.Or(value, "B1")} },
			"by":       func() { e.Mode = value },
			"empty":    func() { e.Empty = true },
			"made":     func() { e.Created = onDay(value) },
			"document": func() { e.DocumentType = value },
		}[name]()
	}
	known := e.Created
	if e.actual() {
		known = e.Time
	}
	if known.After(w.now) {
		w.now = known.Add(time.Minute)
	}
	if !slices.ContainsFunc(w.reports, func(r Report) bool { return r.Key == e.Key() }) {
		w.reports = append(w.reports, Report{Event: e, Key: e.Key(), Caller: "carrier", Received: w.now})
	}
}

func (w *world) byHand(c transfer.Command) { w.take(transfer.Request{ID: "by hand", Command: c}) }

func (w *world) take(r transfer.Request) {
	w.now = w.now.Add(time.Second)
	history := slices.DeleteFunc(slices.Clone(w.timeline), func(e transfer.Entry) bool { return !slices.Contains(transfer.ETASteps, e.Step) })
	plan, err := w.Decide(r, transfer.Facts{Now: w.now, ETAHistory: history})
	if err != nil {
		w.t.Fatalf("%s was refused: %v", r.Command.Step, err)
	}
	w.Transfer, w.timeline = plan.Next, append(w.timeline, plan.Entry)
}

func (w *world) read(refused Refusals) Reading {
	reading, err := Read(Voyage{Head: w.Head, Countries: w.countries, Timeline: w.timeline, Refused: refused}, w.reports, w.now)
	if err != nil {
		w.t.Fatal(err)
	}
	return reading
}

func (w *world) follow() {
	for range 10 {
		w.reading = w.read(nil)
		w.timeline = append(w.timeline, w.reading.News...)
		if w.reading.Next == nil {
			return
		}
		w.take(*w.reading.Next)
	}
	w.t.Fatalf("the steps do not end: %+v", w.timeline)
}

func days(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return fmt.Sprintf("%.0f", t.Sub(start).Hours()/24)
}

// summary is the state, the day that it was entered, and the day of the ETA.
func (w *world) summary() string {
	return fmt.Sprintf("%s %s eta %s", w.State.Shown(), days(w.StateTime), days(w.ETA))
}

const (
	loaded = "dispatch box; "
	ready  = loaded + "file export bill eta=30; "
	atSea  = ready + "ACT DEPA CNYTN 2; "
	filed  = atSea + "file release; "
	two    = "dispatch box boxB; file export bill eta=30 release; "
	twoOut = two + "ACT DEPA CNYTN 2 nobox bill; "
)

func TestWhatEventsDoToATransfer(t *testing.T) {
	for name, c := range map[string]struct {
		script, want string
		// waiting is part of what the transfer says, and why of the verdict on the last event.
		waiting, why string
		domestic     bool
	}{
		"loading dispatches":         {script: "file box; ACT LOAD CNYTN 1", want: "DISPATCHED 1 eta -", why: "became DISPATCHED"},
		"loading needs the seal":     {script: "file unsealed; ACT LOAD CNYTN 1", want: "DRAFT 0 eta -", waiting: "lacks containers.seal"},
		"loading needs containers":   {script: "file bill; ACT LOAD CNYTN 1 bill", want: "DRAFT 0 eta -", waiting: "lacks containers"},
		"loading on a truck":         {script: "file box; ACT LOAD CNSZX 1 by=TRUCK", want: "DRAFT 0 eta -", why: "not on the main leg"},
		"an empty box is loaded":     {script: "file box; ACT LOAD CNYTN 1 empty", want: "DRAFT 0 eta -", why: "is empty"},
		"a plan to load":             {script: "file box; PLN LOAD CNYTN 1", want: "DRAFT 0 eta -", why: "no step follows"},
		"departure":                  {script: ready + "ACT DEPA CNYTN 2", want: "ON_OCEAN 2 eta 30", why: "became ON_OCEAN"},
		"departure names all lacks":  {script: loaded + "ACT DEPA CNYTN 2", want: "DISPATCHED 0 eta -", waiting: "lacks export_declaration, bill_of_lading, eta"},
		"evidence comes later":       {script: loaded + "ACT DEPA CNYTN 2; day 9; file export bill eta=30", want: "ON_OCEAN 2 eta 30"},
		"the dispatch comes later":   {script: "file box export bill eta=30; ACT DEPA CNYTN 2; day 9; dispatch", want: "ON_OCEAN 2 eta 30"},
		"it waits for the dispatch":  {script: "file box export bill eta=30; ACT DEPA CNYTN 2", want: "DRAFT 0 eta 30", waiting: "waits for the dispatch"},
		"it waits for the departure": {script: ready + "file release; ACT ARRI DEHAM 31", want: "DISPATCHED 0 eta 30", waiting: "waits for the departure"},
		"an estimate gives the ETA":  {script: loaded + "file export bill; ACT DEPA CNYTN 2; EST ARRI DEHAM 33 made=1", want: "ON_OCEAN 2 eta 33"},
		"an arrival gives the ETA":   {script: loaded + "ACT DEPA CNYTN 2; ACT ARRI DEHAM 31; file export bill", want: "ON_OCEAN 2 eta 31", waiting: "lacks release"},
		"a truck departs":            {script: ready + "ACT DEPA CNSZX 1 by=TRUCK", want: "DISPATCHED 0 eta 30", why: "not on the main leg"},
		"a barge from the port":      {script: ready + "file from=CNNSA; ACT DEPA CNNSA 1 by=BARGE", want: "ON_OCEAN 1 eta 30"},
		"from Hong Kong":             {script: ready + "ACT DEPA HKHKG 2", want: "DISPATCHED 0 eta 30", waiting: "file it as port_of_loading"},
		"from Hong Kong, once filed": {script: ready + "ACT DEPA HKHKG 2; file from=HKHKG", want: "ON_OCEAN 2 eta 30"},
		"not from the port on file":  {script: ready + "file from=CNYTN; ACT DEPA CNNGB 2", want: "DISPATCHED 0 eta 30", waiting: "port_of_loading"},
		"no place":                   {script: ready + "ACT DEPA - 2", want: "DISPATCHED 0 eta 30", waiting: "no UN/LOCODE"},
		"an unknown code":            {script: ready + "ACT WAYP CNYTN 2", want: "DISPATCHED 0 eta 30", why: "no step follows"},
		"an unknown classifier":      {script: filed + "REQ ARRI DEHAM 3", want: "ON_OCEAN 2 eta 30", why: "no step follows"},

		"an estimate":                   {script: atSea + "EST ARRI DEHAM 34 made=5", want: "ON_OCEAN 2 eta 34", why: "moved the ETA"},
		"a late estimate":               {script: atSea + "EST ARRI DEHAM 34 made=9; EST ARRI DEHAM 32 made=5", want: "ON_OCEAN 2 eta 34", why: "a later estimate stands"},
		"an estimate returns":           {script: atSea + "EST ARRI DEHAM 34 made=5; EST ARRI DEHAM 32 made=6; EST ARRI DEHAM 34 made=7", want: "ON_OCEAN 2 eta 34"},
		"a plan made with an estimate":  {script: atSea + "EST ARRI DEHAM 34 made=5; PLN ARRI DEHAM 29 made=5", want: "ON_OCEAN 2 eta 34"},
		"an estimate before departure":  {script: atSea + "EST ARRI DEHAM 34 made=1", want: "ON_OCEAN 2 eta 34"},
		"a person's later word":         {script: atSea + "EST ARRI DEHAM 34 made=5; update eta=40", want: "ON_OCEAN 2 eta 40"},
		"older than a person's word":    {script: atSea + "day 9; file eta=40; EST ARRI DEHAM 34 made=5", want: "ON_OCEAN 2 eta 40", why: "reported again"},
		"filing says nothing of ETA":    {script: atSea + "day 9; file release; EST ARRI DEHAM 34 made=5", want: "ON_OCEAN 2 eta 34"},
		"an estimate after the arrival": {script: atSea + "ACT ARRI DEHAM 31; EST ARRI DEHAM 34 made=32", want: "ON_OCEAN 2 eta 30", waiting: "lacks", why: "have arrived"},
		"an estimate for Singapore":     {script: atSea + "EST ARRI SGSIN 7 made=3", want: "ON_OCEAN 2 eta 30", why: "transshipment"},
		"an estimate for the train":     {script: atSea + "EST ARRI DEMUC 37 made=3 by=RAIL", want: "ON_OCEAN 2 eta 30"},

		"an arrival is no release":      {script: atSea + "ACT ARRI DEHAM 31", want: "ON_OCEAN 2 eta 30", waiting: "lacks release_document, duty_receipt"},
		"arrived and released":          {script: filed + "file to=DEHAM; ACT ARRI DEHAM 31", want: "PORT_ARRIVED 31 eta 30"},
		"discharged and released":       {script: filed + "PLN ARRI DEHAM 30 made=3; ACT DISC DEHAM 31", want: "PORT_ARRIVED 31 eta 30"},
		"dated by the later":            {script: atSea + "ACT ARRI DEHAM 31; ACT RELS - 33; day 40; file release", want: "PORT_ARRIVED 33 eta 30"},
		"gate-out":                      {script: filed + "file to=DEHAM; ACT GTOT DEHAM 33", want: "PORT_ARRIVED 33 eta 30"},
		"an empty box is discharged":    {script: filed + "ACT DISC DEHAM 31 empty", want: "ON_OCEAN 2 eta 30"},
		"released at sea":               {script: filed + "ACT RELS - 27", want: "ON_OCEAN 2 eta 30", waiting: "waits for the arrival"},
		"released at sea, then arrived": {script: filed + "ACT RELS - 27; ACT ARRI DEHAM 31", want: "PORT_ARRIVED 31 eta 30"},
		"only customs is reported":      {script: ready + "depart; file release; ACT RELS - 32", want: "PORT_ARRIVED 32 eta 30"},
		"a release of the bill":         {script: ready + "depart; file release; ACT RELS - 32 document=TRD", want: "ON_OCEAN 0 eta 30"},
		"export customs releases":       {script: ready + "ACT RELS - 1; day 4; depart; file release", want: "ON_OCEAN 4 eta 30", why: "export customs"},
		"export customs holds":          {script: atSea + "ACT HOLD - 1", want: "ON_OCEAN 2 eta 30", why: "export customs"},
		"a hold":                        {script: filed + "ACT HOLD - 30", want: "CUSTOMS_HOLD 30 eta 30"},
		"an arrival ends no hold":       {script: filed + "ACT HOLD - 30; ACT ARRI DEHAM 31", want: "CUSTOMS_HOLD 30 eta 30", why: "does not end"},
		"a release ends a hold":         {script: filed + "ACT HOLD - 30; ACT ARRI DEHAM 31; ACT RELS - 35", want: "PORT_ARRIVED 35 eta 30"},
		"a late release":                {script: filed + "ACT HOLD - 30; ACT ARRI DEHAM 31; ACT RELS - 29", want: "CUSTOMS_HOLD 30 eta 30"},
		"a late hold":                   {script: atSea + "ACT RELS - 33; ACT HOLD - 32", want: "ON_OCEAN 2 eta 30", waiting: "arrival", why: "spoken again"},
		"a release before a hold by hand": {
			script: atSea + "ACT ARRI DEHAM 31; ACT RELS - 32; day 34; hold; file release", want: "CUSTOMS_HOLD 34 eta 30", why: "older than the hold",
		},
		"a late departure": {script: filed + "file to=DEHAM; ACT ARRI DEHAM 31; ACT DEPA CNNGB 4", want: "PORT_ARRIVED 31 eta 30", why: "is PORT_ARRIVED"},
		"recalled":         {script: filed + "recall; ACT ARRI DEHAM 31", want: "RETURNING 2 eta -", why: "is RETURNING"},

		"Singapore":                   {script: filed + "ACT ARRI SGSIN 7; ACT DISC SGSIN 7; ACT LOAD SGSIN 9; ACT DEPA SGSIN 9", want: "ON_OCEAN 2 eta 30", why: "is at a transshipment"},
		"Singapore, with a port":      {script: filed + "file to=DEHAM; ACT ARRI SGSIN 7", want: "ON_OCEAN 2 eta 30", why: "is at a transshipment"},
		"Ningbo":                      {script: filed + "ACT ARRI CNNGB 5", want: "ON_OCEAN 2 eta 30", why: "is at a transshipment"},
		"Rotterdam":                   {script: filed + "ACT ARRI NLRTM 29", want: "ON_OCEAN 2 eta 30", waiting: "file it as port_of_discharge"},
		"Rotterdam, once filed":       {script: filed + "ACT ARRI NLRTM 29; day 33; file to=NLRTM", want: "PORT_ARRIVED 29 eta 30"},
		"Bremerhaven, and no more":    {script: filed + "ACT ARRI DEBRV 29", want: "ON_OCEAN 2 eta 30", waiting: "lacks port_of_discharge"},
		"Bremerhaven, and its gate":   {script: filed + "ACT ARRI DEBRV 29; ACT GTOT DEBRV 31", want: "PORT_ARRIVED 29 eta 30"},
		"Bremerhaven, not the port":   {script: filed + "file to=DEHAM; ACT ARRI DEBRV 29", want: "ON_OCEAN 2 eta 30", waiting: "port_of_discharge"},
		"Bremerhaven, before Hamburg": {script: filed + "EST ARRI DEHAM 31 made=3; ACT ARRI DEBRV 32", want: "ON_OCEAN 2 eta 31", waiting: "port_of_discharge"},
		"Bremerhaven, to be left":     {script: filed + "PLN DEPA DEBRV 30 made=3; ACT ARRI DEBRV 29", want: "ON_OCEAN 2 eta 30", why: "is at a transshipment"},
		"Bremerhaven, then Hamburg": {
			script: filed + "EST ARRI DEHAM 31 made=3; EST ARRI DEBRV 28 made=4; ACT ARRI DEBRV 29; ACT ARRI DEHAM 32", want: "PORT_ARRIVED 32 eta 31",
		},
		"along the coast":             {domestic: true, script: atSea + "ACT ARRI CNNGB 5", want: "ON_OCEAN 2 eta 30", waiting: "port_of_discharge"},
		"along the coast, once filed": {domestic: true, script: atSea + "file to=CNTAO; ACT ARRI CNNGB 5; ACT ARRI CNTAO 8", want: "PORT_ARRIVED 8 eta 30"},

		"the box's last voyage":        {script: ready + "ACT DEPA CNYTN -60", want: "DISPATCHED 0 eta 30", why: "earlier voyage"},
		"before a dated dispatch":      {script: "day 9; dispatch box on=8; file export bill eta=30; ACT DEPA CNYTN 7", want: "DISPATCHED 8 eta 30", why: "earlier voyage"},
		"entered a day late":           {script: ready + "ACT DEPA CNYTN -1", want: "ON_OCEAN -1 eta 30"},
		"entered late, with its bill":  {script: ready + "ACT DEPA CNYTN -10 bill", want: "ON_OCEAN -10 eta 30"},
		"held after it was emptied":    {script: atSea + "ACT ARRI DEHAM 31; ACT GTIN DEHAM 36 empty; ACT HOLD - 45", want: "ON_OCEAN 2 eta 30", waiting: "lacks", why: "later voyage"},
		"it sets out again":            {script: filed + "ACT DEPA CNYTN 80; ACT ARRI DEHAM 110", want: "ON_OCEAN 2 eta 30", why: "later voyage"},
		"another bill":                 {script: ready + "ACT DEPA CNYTN 2 bill=M9", want: "DISPATCHED 0 eta 30", waiting: "master_bill_of_lading"},
		"the forwarder's bill":         {script: ready + "ACT DEPA CNYTN 2 bill=M9; file master=m-9", want: "ON_OCEAN 2 eta 30"},
		"the bill with a carrier code": {script: ready + "ACT DEPA CNYTN 2 bill=MAEUB1", want: "ON_OCEAN 2 eta 30"},
		"loose cargo":                  {script: "dispatch loose; file export bill eta=30; ACT DEPA CNYTN 2 bill", want: "ON_OCEAN 2 eta 30"},
		"loose cargo in a known box":   {script: "file unsealed export bill eta=30; dispatch loose; ACT DEPA CNYTN 2", want: "ON_OCEAN 2 eta 30"},
		"another box of its bill":      {script: ready + "ACT DEPA CNYTN 2 bill boxB", want: "DISPATCHED 0 eta 30", why: "another container"},
		"one of two boxes":             {script: two + "ACT DEPA CNYTN 2", want: "DISPATCHED 0 eta 30", waiting: "container " + boxB},
		"both of two boxes":            {script: two + "ACT DEPA CNYTN 2; ACT DEPA CNYTN 9 boxB", want: "ON_OCEAN 9 eta 30"},
		"the later of two estimates":   {script: twoOut + "EST ARRI DEHAM 38 made=5 boxB; EST ARRI DEHAM 33 made=6", want: "ON_OCEAN 2 eta 38", why: "expected later"},
		"one of two is held":           {script: twoOut + "ACT HOLD - 30 boxB; ACT ARRI DEHAM 31 nobox bill; ACT RELS - 32", want: "CUSTOMS_HOLD 30 eta 30", waiting: boxB},
		"the held one is released":     {script: twoOut + "ACT HOLD - 30 boxB; ACT ARRI DEHAM 31 nobox bill; file to=DEHAM; ACT RELS - 32 boxB", want: "PORT_ARRIVED 32 eta 30"},
	} {
		t.Run(name, func(t *testing.T) {
			destination := "DE"
			if c.domestic {
				destination = "CN"
			}
			w := play(t, destination, c.script)
			if w.summary() != c.want {
				t.Errorf("it is %s, want %s", w.summary(), c.want)
			}
			note := w.reading.Waiting.Note
			if !strings.Contains(note, c.waiting) || c.waiting == "" && note != "" {
				t.Errorf("it says %q, want %q", note, c.waiting)
			}
			why := w.reading.Verdicts[w.reports[len(w.reports)-1].Key].Why
			if !strings.Contains(why, c.why) || why == "" {
				t.Errorf("the last event's verdict is %q, want %q", why, c.why)
			}
		})
	}
}

func TestAVoyageEndsTheSameInAnyOrderAndWithRepeats(t *testing.T) {
	lines := strings.Split("file export; file bill; file release; file box; ACT GTOT CNYTN 0.5 empty; ACT LOAD CNYTN 1; ACT DEPA CNYTN 2;"+
		"EST ARRI DEHAM 33 made=3; EST ARRI DEHAM 31 made=8; ACT ARRI SGSIN 7; ACT DEPA SGSIN 9; ACT ARRI DEHAM 31; ACT DEPA CNYTN -70", ";")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		script := slices.Concat(lines, lines[4:])
		random.Shuffle(len(script), func(i, j int) { script[i], script[j] = script[j], script[i] })
		w := play(t, "DE", strings.Join(script, ";"))
		var steps []string
		events := 0
		for _, e := range w.timeline {
			switch e.Step {
			case transfer.Dispatch, transfer.Depart, transfer.ClearCustoms:
				steps = append(steps, string(e.Step)+" "+days(e.OccurredAt))
			case transfer.CarrierEvent:
				events++
			}
		}
		if !slices.Equal(steps, []string{"dispatch 1", "depart 2", "clear_customs 31"}) || events != 8 {
			t.Fatalf("%q\ngives %q and %d events", script, steps, events)
		}
	}
}

func TestEventsThatCameBeforeTheTransferAreNotItsOwn(t *testing.T) {
	w := play(t, "DE", "file export bill eta=30")
	e := Event{Type: "EQUIPMENT", Classifier: "ACT", Code: "LOAD", Place: "CNYTN", Time: onDay("-1"), Containers: []string{boxA}}
	w.reports = []Report{{Event: e, Key: e.Key(), Received: e.Time}}
	w.do([]string{"file", "box"})
	if w.State != transfer.Draft || !w.reading.Verdicts[e.Key()].Foreign {
		t.Errorf("it is %s, and the verdict %+v", w.State, w.reading.Verdicts)
	}
}

func TestARefusedStepIsNotAskedForAgain(t *testing.T) {
	w := play(t, "DE", "file box")
	w.receive(strings.Fields("ACT LOAD CNYTN 1"))
	reading := w.read(Refusals{w.read(nil).Next.ID: "the shelf is short"})
	if reading.Next != nil || !strings.Contains(reading.Waiting.Note, "the shelf is short") {
		t.Errorf("got %+v", reading)
	}
}
