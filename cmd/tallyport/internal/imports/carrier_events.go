package imports

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/enum"
)

const (
	eventsPerCall     = 500
	maxEventFileBytes = 64 << 20
)

var eventOutcomes = enum.Map[string, transferv1.CarrierEventOutcome]()

// CarrierEvents sends files of DCSA events.
type CarrierEvents struct {
	Files           []string `arg:"" help:"JSON as a carrier's GET /v2/events returns it: an array of Track & Trace 2.2 events, or several."`
	Container       string   `placeholder:"NUMBER" help:"The container that the carrier was asked about, for events that name none and no bill of lading."`
	BillOfLading    string   `placeholder:"TEXT" help:"The bill of lading that it was asked about, likewise."`
	JSON            bool     `help:"Print each event's result as one JSON object a line."`
	operator.Remote `embed:""`
}

func (e *CarrierEvents) Run(ctx context.Context) error {
	var events []*structpb.Struct
	for _, path := range e.Files {
		read, err := readEventFile(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		events = append(events, read...)
	}
	c, err := e.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	var results []*transferv1.CarrierEventResult
	for some := range slices.Chunk(events, eventsPerCall) {
		answer, err := c.Transfer.IngestCarrierEvents(ctx, &transferv1.IngestCarrierEventsRequest{
			Events: some, ContainerNumber: e.Container, BillOfLading: e.BillOfLading,
		})
		if err != nil {
			return err
		}
		results = append(results, answer.GetResults()...)
	}
	return e.print(results)
}

// print fails if an event could not be read.
func (e *CarrierEvents) print(results []*transferv1.CarrierEventResult) error {
	counts := map[string]int{}
	for i, result := range results {
		counts[eventOutcomes.Name(result.GetOutcome())]++
		if e.JSON {
			fmt.Println(protojson.MarshalOptions{}.Format(result))
		} else {
			printEventResult(i+1, result)
		}
	}
	if !e.JSON {
		fmt.Printf("Events: %d. Applied: %d. Recorded: %d. Pending: %d. Repeats: %d. Unmatched: %d.\n",
			len(results), counts["applied"], counts["recorded"], counts["pending"], counts["repeat"], counts["unmatched"])
	}
	if counts["invalid"] > 0 {
		return fmt.Errorf("events that cannot be read: %d; the others were taken", counts["invalid"])
	}
	return nil
}

func printEventResult(number int, result *transferv1.CarrierEventResult) {
	if len(result.GetTransfers()) == 0 {
		fmt.Printf("Event %d: %s: %s.\n", number, eventOutcomes.Name(result.GetOutcome()), result.GetReason())
	}
	for _, match := range result.GetTransfers() {
		fmt.Printf("Event %d, transfer %s: %s: %s.\n", number, match.GetTransferId(), eventOutcomes.Name(match.GetOutcome()), match.GetReason())
	}
}

func readEventFile(path string) ([]*structpb.Struct, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	defer file.Close()
	// Windows' shells and editors write a byte order mark, and some write UTF-16.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxEventFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxEventFileBytes {
		return nil, errors.New("is larger than 64 MiB: split it")
	}
	return decodeEvents(text)
}

// decodeEvents takes arrays of events and single events, one after another.
func decodeEvents(text []byte) ([]*structpb.Struct, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("is empty")
	}
	var events []*structpb.Struct
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return nil, fmt.Errorf("is not JSON: %w", err)
		}
		if raw[0] != '[' {
			raw = slices.Concat([]byte("["), raw, []byte("]"))
		}
		var page []*structpb.Struct
		err = json.Unmarshal(raw, &page)
		if err != nil || slices.Contains(page, nil) {
			return nil, errors.New("must hold DCSA events, each a JSON object")
		}
		events = append(events, page...)
	}
}
