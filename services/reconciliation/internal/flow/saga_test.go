package flow

import (
	"log/slog"
	"path/filepath"
	"testing"

	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

func TestSavedHistoriesReplay(t *testing.T) {
	histories, err := filepath.Glob("testdata/*.json")
	if len(histories) == 0 {
		t.Fatalf("there are no saved histories: %v", err)
	}
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflow(Compensation)
	for _, history := range histories {
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(sdklog.NewStructuredLogger(slog.New(slog.DiscardHandler)), history); err != nil {
			t.Errorf("%s: %v", history, err)
		}
	}
}
