package anomaly

import (
	"cmp"
	"encoding/csv"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// healthy simulates a minute of about so many orders.
func healthy(random *rand.Rand, orders, expected float64) Minute {
	noisy := func(value, spread float64) float64 { return value * math.Exp(spread*random.NormFloat64()) }
	m := Minute{Orders: int64(orders), Expected: expected, MeanPayment: noisy(2500, 0.15), Remaining: int64(noisy(50_000, 0.1))}
	m.SoldOut, m.Replayed = int64(noisy(orders*0.01, 0.5)), int64(noisy(orders*0.01, 0.5))
	m.Accepted = m.Orders - m.SoldOut
	m.MeanLatency = time.Duration(noisy(float64(3*time.Millisecond), 0.2))
	m.P99Latency = time.Duration(noisy(float64(3*m.MeanLatency), 0.3))
	return m
}

// faults are simulated troubles that no rule covers.
var faults = map[string]func(*Minute){
	"slow":     func(m *Minute) { m.MeanLatency, m.P99Latency = 30*m.MeanLatency, 60*m.P99Latency },
	"timeouts": func(m *Minute) { m.TimedOut, m.Replayed = m.Orders/4, m.Orders/4 },
	"failures": func(m *Minute) { m.Failed, m.Accepted = m.Accepted/3, m.Accepted-m.Accepted/3 },
	"price":    func(m *Minute) { m.MeanPayment /= 100 },
	"silence":  func(m *Minute) { *m = Minute{Expected: m.Expected, Remaining: m.Remaining} },
}

func ordinaryDay(random *rand.Rand) (samples []Sample) {
	for minute := range 1440 {
		orders := 120 + 80*math.Sin(float64(minute)/1440*2*math.Pi)
		samples = append(samples, Sample{Minute: healthy(random, orders*(0.9+0.2*random.Float64()), orders)})
	}
	return samples
}

func TestAHealthyTwentyFoldPeakAsksForNoReview(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	model := Train(ordinaryDay(random), random)
	for range 500 {
		// Whether or not the promotion was declared, and with the slower answers of a busy server.
		peak := healthy(random, 20*200, []float64{200, 4000}[random.IntN(2)])
		peak.MeanLatency, peak.P99Latency = 3*peak.MeanLatency, 3*peak.P99Latency
		if v := model.Judge(peak, DefaultThreshold); v.Unusual {
			t.Fatalf("%+v is %+v", peak, v)
		}
	}
}

func TestAFindingNamesWhatDroveIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	model := Train(ordinaryDay(random), random)
	for fault, driver := range map[string]string{"slow": "latency", "timeouts": "timeout_rate", "failures": "failure_rate", "price": "mean_payment"} {
		minute := healthy(random, 150, 150)
		faults[fault](&minute)
		if v := model.Judge(minute, DefaultThreshold); !v.Unusual || !strings.Contains(strings.Join(v.Drivers, " "), driver) {
			t.Errorf("%s: %+v", fault, v)
		}
	}
}

func TestAPromotionIsComparedWithPastOnes(t *testing.T) {
	at := func(day, hour int) time.Time { return time.Date(2026, 11, day, hour, 0, 0, 0, time.UTC) }
	promotions := Promotions{{Start: at(11, 0), End: at(12, 0)}, {Channel: "other", Start: at(13, 0), End: at(14, 0)}, {Start: at(15, 6), End: at(16, 0)}}
	if got := promotions.Peers("shop", at(15, 8)); !slices.Equal(got, []time.Time{at(11, 2)}) {
		t.Errorf("during one: %v", got)
	}
	if got := promotions.Peers("shop", at(14, 8)); len(got) != pastDays-1 || slices.Contains(got, at(11, 8)) {
		t.Errorf("outside one: %v", got)
	}
}

// traffic gives a public series' shape to simulated minutes, with 100 orders at its median.
func traffic(b *testing.B, random *rand.Rand, name string, perDay int) (minutes []Minute) {
	file, err := os.Open(filepath.Join(cmp.Or(os.Getenv("TALLYPORT_TEST_DATA"), "../../../../../shared/data"), "nab", name+".csv"))
	if err != nil {
		b.Skip("the public data set is not here: see CONTRIBUTING.md")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		b.Fatal(err)
	}
	values := make([]float64, len(rows)-1)
	for i, row := range rows[1:] {
		if values[i], err = strconv.ParseFloat(row[1], 64); err != nil {
			b.Fatal(err)
		}
	}
	scale := 100 / median(values)
	for i, value := range values {
		var peers []float64
		for past := i - perDay; past >= 0 && len(peers) < pastDays; past -= perDay {
			peers = append(peers, values[past]*scale)
		}
		minute := healthy(random, value*scale, 0)
		minute.Expect(peers)
		minutes = append(minutes, minute)
	}
	return minutes
}

// BenchmarkRecall trains on the first half of each series, and plants a fault in every 50th minute
// of the second, for ten seeds. It compares three uses of 40 verdicts: none; 1 anomaly in 20 in training and in
// choosing the threshold, as Train does; and only in choosing the threshold.
func BenchmarkRecall(b *testing.B) {
	for series, perDay := range map[string]int{"nyc_taxi": 48, "Twitter_volume_AMZN": 288, "elb_request_count_8c0756": 288} {
		counts := map[string]*tally{"no_verdicts": {}, "in_training": {}, "threshold_only": {}}
		for seed := range uint64(10) {
			random := rand.New(rand.NewPCG(seed, 1))
			minutes := traffic(b, random, series, perDay)
			for use, model := range models(minutes[:len(minutes)/2], random) {
				counts[use].add(model, minutes[len(minutes)/2:])
			}
		}
		for use, c := range counts {
			b.Run(series+"/"+use, func(b *testing.B) {
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(100*c.alarms[1]/c.minutes[1], "%recall")
				b.ReportMetric(100*c.alarms[0]/c.minutes[0], "%false")
			})
		}
	}
}

func planted(minute Minute, n int) Minute {
	faults[slices.Sorted(maps.Keys(faults))[n%len(faults)]](&minute)
	return minute
}

func models(past []Minute, random *rand.Rand) map[string]Model {
	var verdicts []Minute
	var samples []Sample
	for _, minute := range past {
		samples = append(samples, Sample{Minute: minute})
	}
	for n := range 40 {
		verdicts = append(verdicts, planted(past[random.IntN(len(past))], n))
		samples = append(samples, Sample{Minute: verdicts[n], Anomalous: true})
	}
	plain := Train(samples[:len(past)], random)
	thresholdOnly := plain
	thresholdOnly.Threshold = plain.bestThreshold(verdicts, past, random)
	return map[string]Model{"no_verdicts": plain, "in_training": Train(samples, random), "threshold_only": thresholdOnly}
}

// tally counts healthy minutes first, and then faulty ones.
type tally struct{ minutes, alarms [2]float64 }

func (t *tally) add(model Model, minutes []Minute) {
	for i, minute := range minutes {
		faulty := 0
		if i%50 == 0 {
			faulty, minute = 1, planted(minute, i/50)
		}
		if t.minutes[faulty]++; model.Judge(minute, DefaultThreshold).Unusual {
			t.alarms[faulty]++
		}
	}
}
