package transfer

import (
	"errors"
	"reflect"
	"testing"

	"github.com/tallyport/tallyport/pkg/apierr"
)

func TestEveryDocumentCanBeFiledAndThenStays(t *testing.T) {
	var all Documents
	for _, field := range reflect.ValueOf(&all).Elem().Fields() {
		field.SetString("x")
	}
	if (Documents{}).with(all) != all || all.with(Documents{}) != all {
		t.Errorf("got %+v and %+v", Documents{}.with(all), all.with(Documents{}))
	}
}

func TestWhatAStepLacksIsWhatItWouldBeRefusedFor(t *testing.T) {
	files := []Command{
		{Documents: Documents{ExportDeclaration: "E"}}, {Documents: Documents{BillOfLading: "B", TrackingNumber: "T"}}, {ETA: now.Add(day)},
		{Documents: Documents{Release: "R"}}, {Documents: Documents{DutyExemption: "X"}},
		{Containers: []Container{{Number: "CSQU3054383"}}}, {Containers: []Container{{Number: "CSQU3054383", Seal: "S"}}},
	}
	home := Terms{Origin: "a", Destination: "b", Mode: Express}
	bonded := Terms{Origin: "a", Destination: "b", Mode: Ocean, Bonded: Bonds{Origin: true, Destination: true}}
	for _, terms := range []Terms{abroad, home, bonded} {
		for chosen := range 1 << len(files) {
			transfer := after(t, Create)
			transfer.Terms = terms
			for i, c := range files {
				c.Step = FileEvidence
				plan, err := transfer.try(c)
				if err != nil {
					t.Fatal(err)
				}
				if chosen&(1<<i) != 0 {
					transfer = plan.Next
				}
			}
			for state, step := range map[State]Step{Draft: Dispatch, Dispatched: Depart, OnOcean: ClearCustoms} {
				transfer.State = state
				_, err := transfer.try(Command{Step: step})
				lacks := transfer.Lacks(step)
				if (err == nil) != (len(lacks) == 0) {
					t.Fatalf("%s of %+v lacks %q, and gives %v", step, transfer.Head, lacks, err)
				}
			}
		}
	}
}

func TestEvidenceIsCheckedAsItIsFiled(t *testing.T) {
	for field, c := range map[string]Command{
		"containers":           {},
		"containers[0].number": {Containers: []Container{{Number: "CSQU3054384"}}},
		"air_waybill":          {Documents: Documents{AirWaybill: "176-12345676"}},
		"port_of_discharge":    {Documents: Documents{PortOfDischarge: "HAMBURG"}},
	} {
		c.Step = FileEvidence
		_, err := after(t, Create).try(c)
		invalid, _ := errors.AsType[*apierr.InvalidError](err)
		if invalid == nil || invalid.Field != field {
			t.Errorf("got %v, want a fault in %s", err, field)
		}
	}
}

func TestAContainerThatIsFiledAgainKeepsItsSeal(t *testing.T) {
	h := Head{Containers: []Container{{"A", "S1"}, {"B", "S2"}}}
	got := h.containersWith([]Container{{"B", ""}, {"C", "S3"}})
	if !reflect.DeepEqual(got, []Container{{"B", "S2"}, {"C", "S3"}}) {
		t.Errorf("got %v", got)
	}
}

func TestGoodsThatAreEnteredAsDispatchedKeepTheirPapers(t *testing.T) {
	c := valid(Create)
	c.Underway = Dispatched
	plan, err := Transfer{}.try(c)
	if err != nil || plan.Next.Documents != papers || !plan.Next.ETA.Equal(c.ETA) {
		t.Errorf("got %+v and %v", plan.Next.Head, err)
	}
}
