package anomaly

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tallyport/tallyport/pkg/forest"
)

const (
	DefaultThreshold = 0.6
	// MinMinutes is how many a channel needs before it has a model.
	MinMinutes = 720
	// minVerdicts is how many confirmed anomalies it takes to choose a threshold.
	minVerdicts = 10
	// ordinaryPerAnomaly makes anomalies 1 in 20.
	ordinaryPerAnomaly = 19
	// jitter lets a feature that never changed in training, such as the failure rate, be cut on.
	jitter     = 0.002
	maxScaling = 30
)

// Sample is a past minute. Anomalous is a reviewer's verdict.
type Sample struct {
	Minute    Minute
	Anomalous bool
}

// Model is a channel's forest.
type Model struct {
	Forest forest.Forest `json:"forest"`
	// Usual has the median of each feature's values that are not zero.
	Usual   []float64 `json:"usual"`
	Minutes int       `json:"minutes"`
	// Threshold is 0 while there are too few verdicts to choose one.
	Threshold float64 `json:"threshold,omitzero"`
}

// Train needs MinMinutes samples. With enough confirmed anomalies, it repeats them until they are 1
// in 20, both to grow the forest and to choose its threshold: BenchmarkRecall finds that best.
func Train(samples []Sample, random *rand.Rand) Model {
	var ordinary, anomalies []Minute
	for _, s := range samples {
		if s.Anomalous {
			anomalies = append(anomalies, s.Minute)
		} else {
			ordinary = append(ordinary, s.Minute)
		}
	}
	if len(anomalies) < minVerdicts {
		return grow(ordinary, random)
	}
	resampled := slices.Clone(ordinary)
	for n := range len(ordinary) / ordinaryPerAnomaly {
		resampled = append(resampled, anomalies[n%len(anomalies)])
	}
	m := grow(resampled, random)
	m.Minutes, m.Threshold = len(ordinary), m.bestThreshold(anomalies, ordinary, random)
	return m
}

func grow(minutes []Minute, random *rand.Rand) Model {
	m := Model{Usual: make([]float64, len(Features)), Minutes: len(minutes)}
	columns := make([][]float64, len(Features))
	for _, minute := range minutes {
		for i, value := range minute.Values() {
			if value != 0 {
				columns[i] = append(columns[i], value)
			}
		}
	}
	for i, column := range columns {
		if len(column) > 0 {
			m.Usual[i] = median(column)
		}
	}
	var points [][]float64
	for i, minute := range minutes {
		points = append(points, minute.point(m.Usual))
		if i%10 == 0 { // the next promotion may be larger than any so far
			points = append(points, minute.scaled(2+random.Int64N(maxScaling-1)).point(m.Usual))
		}
	}
	for _, point := range points {
		for i := range point {
			point[i] += jitter * random.NormFloat64()
		}
	}
	m.Forest = forest.TrainFenced(points, random)
	return m
}

// bestThreshold has the highest F1 on the anomalies and 19 ordinary minutes for each.
func (m Model) bestThreshold(anomalies, ordinary []Minute, random *rand.Rand) (best float64) {
	var hits, falseAlarms []float64
	for _, minute := range anomalies {
		hits = append(hits, m.alarm(minute))
		for range ordinaryPerAnomaly {
			falseAlarms = append(falseAlarms, m.alarm(ordinary[random.IntN(len(ordinary))]))
		}
	}
	from := func(scores []float64, threshold float64) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(scores), func(score float64) bool { return score < threshold })))
	}
	var bestF1 float64
	for percent := 75; percent >= 45; percent-- {
		threshold := float64(percent) / 100
		found := from(hits, threshold)
		if f1 := 2 * found / (found + from(falseAlarms, threshold) + float64(len(hits))); f1 > bestF1 {
			best, bestF1 = threshold, f1
		}
	}
	return best
}

// alarm is the minute's score, or 0 if the filter drops it.
func (m Model) alarm(minute Minute) float64 {
	if v := m.Judge(minute, 0); v.Unusual {
		return v.Score
	}
	return 0
}

// Verdict is the model's view of a minute.
type Verdict struct {
	Score   float64
	Unusual bool
	// Drivers are the features that set it apart, in words, the strongest first.
	Drivers []string
}

// Judge scores a minute. The threshold is used unless the model has its own.
func (m Model) Judge(minute Minute, threshold float64) (v Verdict) {
	score, blame := m.Forest.Score(minute.point(m.Usual))
	v.Score, v.Unusual = score, score >= cmp.Or(m.Threshold, threshold) && !m.healthy(minute)
	ranked := make([]int, len(blame))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Compare(blame[b], blame[a]) })
	for _, i := range ranked[:3] {
		if blame[i] >= blame[ranked[0]]/3 {
			v.Drivers = append(v.Drivers, fmt.Sprintf("%s %.4g", Features[i], minute.Values()[i]))
		}
	}
	return v
}

// healthy drops a minute in which orders plainly flow as they should, however many they are.
func (m Model) healthy(minute Minute) bool {
	const fewOrders, slowMilliseconds = 20, 100
	v := minute.Values()
	near := func(value, usual, factor float64) bool {
		return value == 0 || usual == 0 || math.Abs(math.Log(value/usual)) < math.Log(factor)
	}
	return v[successRate] > 0.9 && v[failureRate]+v[timeoutRate] < 0.05 && v[retryRate] < 0.2 &&
		near(v[deductionRatio], m.Usual[deductionRatio], 1.4) &&
		v[p99Latency] < max(slowMilliseconds, 4*m.Usual[p99Latency]) &&
		(minute.Orders < fewOrders || near(v[meanPayment], m.Usual[meanPayment], 3)) &&
		(minute.Expected < fewOrders || v[trafficVsExpected] > 0.25)
}
