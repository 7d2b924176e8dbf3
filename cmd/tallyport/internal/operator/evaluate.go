package operator

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/forest"
)

const seeds = 10

// Evaluate measures the isolation forest on labelled data.
type Evaluate struct {
	File string `arg:"" help:"A CSV file of numbers. The last of each row is 1 for an anomaly, and otherwise 0."`
}

func (e *Evaluate) Run() error {
	points, anomalous, err := readLabelled(e.File)
	if err != nil {
		return fmt.Errorf("%s: %w", e.File, err)
	}
	var sum float64
	scores := make([]float64, len(points))
	for seed := range uint64(seeds) {
		model := forest.Train(points, rand.New(rand.NewPCG(seed, 0)))
		for i, point := range points {
			scores[i], _ = model.Score(point)
		}
		sum += forest.AUC(scores, anomalous)
	}
	_, err = fmt.Printf("auc=%.3f\n", sum/seeds)
	return err
}

func readLabelled(path string) (points [][]float64, anomalous []bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	err = table.Grid(file, func(line int, cells []string) error {
		numbers, bad := parseNumbers(cells)
		switch last := len(cells) - 1; {
		case len(bad) == len(cells) && points == nil: // a title or a header
		case len(bad) > 0:
			return fmt.Errorf("line %d: %.40q is not a number", line, bad[0])
		case last == 0 || numbers[last] != 0 && numbers[last] != 1:
			return fmt.Errorf("line %d: it needs numbers and then a label, 0 or 1", line)
		case points != nil && last != len(points[0]):
			return fmt.Errorf("line %d has %d cells, and those before it have %d", line, len(cells), len(points[0])+1)
		default:
			points, anomalous = append(points, numbers[:last]), append(anomalous, numbers[last] == 1)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if !slices.Contains(anomalous, true) || !slices.Contains(anomalous, false) {
		return nil, nil, errors.New("it needs rows with each label, 0 and 1")
	}
	return points, anomalous, nil
}

func parseNumbers(cells []string) (numbers []float64, bad []string) {
	for _, cell := range cells {
		number, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
		if numbers = append(numbers, number); err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			bad = append(bad, cell)
		}
	}
	return numbers, bad
}
