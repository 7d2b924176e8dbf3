package transfer

import (
	"errors"
	"testing"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// lacking returns the field for which the last command is refused, on a transfer within one country.
func lacking(t *testing.T, bonded Bonds, create Command, commands ...Command) string {
	t.Helper()
	create.Step, create.Counts, create.ETA = Create, []Count{{SKU: "A", Quantity: 10}}, now.Add(day)
	create.Terms = Terms{Origin: "shenzhen", Destination: "ningbo", Mode: Express}
	plan, err := Transfer{}.Decide(Request{Command: create, Bonded: bonded}, Facts{Now: now})
	for _, c := range commands {
		if err != nil {
			t.Fatalf("before %s: %v", c.Step, err)
		}
		plan, err = plan.Next.try(c)
	}
	invalid, isInvalid := errors.AsType[*apierr.InvalidError](err)
	if isInvalid {
		return invalid.Field
	}
	if err != nil {
		t.Fatal(err)
	}
	return ""
}

func TestABondedWarehouseNeedsADeclarationEachWayAndACourierItsNumber(t *testing.T) {
	var (
		from, into = Bonds{Origin: true}, Bonds{Destination: true}
		tracked    = Documents{TrackingNumber: "SF1234567890123"}
		declared   = Documents{TrackingNumber: "SF1234567890123", ExportDeclaration: "E"}
		released   = Documents{Release: "R"}

		load, recall, hold = Command{Step: Dispatch}, Command{Step: Recall}, Command{Step: HoldAtCustoms}
	)
	depart := func(d Documents) Command { return Command{Step: Depart, Documents: d, ETA: now.Add(day)} }
	for name, c := range map[string]struct {
		bonded Bonds
		create Command
		steps  []Command
		want   string
	}{
		"express with another document": {steps: []Command{load, depart(Documents{ConsignmentNote: "N"})}, want: "tracking_number"},
		"no bond, no papers":            {steps: []Command{load, depart(tracked), {Step: ClearCustoms}}},
		"out, undeclared":               {bonded: from, steps: []Command{load, depart(tracked)}, want: "export_declaration"},
		"out":                           {bonded: from, steps: []Command{load, depart(declared), {Step: ClearCustoms}}},
		"in, undeclared":                {bonded: into, steps: []Command{load, depart(tracked), {Step: ClearCustoms}}, want: "release_document"},
		"in, after a hold":              {bonded: into, steps: []Command{load, depart(tracked), hold, {Step: ClearCustoms, Documents: released}}},
		"back, undeclared":              {bonded: from, steps: []Command{load, depart(declared), recall, {Step: ConfirmReturn}}, want: "release_document"},
		"back":                          {bonded: from, steps: []Command{load, depart(declared), recall, {Step: ConfirmReturn, Documents: released}}},
		"back before it departed":       {bonded: from, steps: []Command{load, recall, {Step: ConfirmReturn}}},
		"underway out, undeclared":      {bonded: from, create: Command{Underway: OnOcean, Documents: tracked}, want: "underway.documents.export_declaration"},
		"underway in, undeclared":       {bonded: into, create: Command{Underway: PortArrived, Documents: tracked}, want: "underway.documents.release_document"},
	} {
		got := lacking(t, c.bonded, c.create, c.steps...)
		if got != c.want {
			t.Errorf("%s: lacks %q, want %q", name, got, c.want)
		}
	}
}
