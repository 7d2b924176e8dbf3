// Package forest is an isolation forest (Liu, Ting and Zhou, 2008): an unusual point takes few
// random cuts to set apart.
package forest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	trees      = 100
	sampleSize = 256
	// minFenced is the fewest points whose range says anything about others.
	minFenced     = 16
	fencesPerNode = 3
)

// node is a cut or, with no Right, a leaf. Its left child follows it.
type node struct {
	Size    int     `json:"n"`
	Feature int     `json:"f,omitzero"`
	Cut     float64 `json:"c,omitzero"`
	Right   int     `json:"r,omitzero"`
	Fences  []fence `json:"b,omitzero"`
}

// fence is well outside a node's points, in one feature.
type fence struct {
	Feature int     `json:"f"`
	Low     float64 `json:"l"`
	High    float64 `json:"h"`
}

// Forest is a trained model. Its JSON form is stored.
type Forest struct {
	Trees [][]node `json:"trees"`
}

// Train grows a forest, as the paper has it, on at least two points of equal length.
func Train(points [][]float64, random *rand.Rand) Forest { return train(points, false, random) }

// TrainFenced is Train for scoring points that it has not seen. Each large node also sets apart what
// is far outside its points in a few features. Without that, a value a thousand times the largest
// in training would score no higher than that one does.
func TrainFenced(points [][]float64, random *rand.Rand) Forest { return train(points, true, random) }

func train(points [][]float64, fenced bool, random *rand.Rand) Forest {
	var f Forest
	size := min(sampleSize, len(points))
	pool := slices.Clone(points)
	for range trees {
		for i := range size {
			j := i + random.IntN(len(pool)-i)
			pool[i], pool[j] = pool[j], pool[i]
		}
		f.Trees = append(f.Trees, grow(nil, pool[:size], int(math.Ceil(math.Log2(float64(size)))), fenced, random))
	}
	return f
}

func grow(tree []node, points [][]float64, depth int, fenced bool, random *rand.Rand) []node {
	at := len(tree)
	tree = append(tree, node{Size: len(points)})
	if depth == 0 || len(points) < 2 {
		return tree
	}
	for _, feature := range random.Perm(len(points[0])) {
		slices.SortFunc(points, func(a, b []float64) int { return cmp.Compare(a[feature], b[feature]) })
		low, high := points[0][feature], points[len(points)-1][feature]
		if low == high {
			continue
		}
		cut := max(low+random.Float64()*(high-low), math.Nextafter(low, high))
		split := slices.IndexFunc(points, func(p []float64) bool { return p[feature] >= cut })
		tree = grow(tree, points[:split], depth-1, fenced, random)
		tree[at] = node{Size: len(points), Feature: feature, Cut: cut, Right: len(tree)}
		if fenced && len(points) >= minFenced {
			tree[at].Fences = fences(points, random)
		}
		return grow(tree, points[split:], depth-1, fenced, random)
	}
	return tree
}

func fences(points [][]float64, random *rand.Rand) (found []fence) {
	for _, feature := range random.Perm(len(points[0]))[:min(fencesPerNode, len(points[0]))] {
		by := func(a, b []float64) int { return cmp.Compare(a[feature], b[feature]) }
		low, high := slices.MinFunc(points, by)[feature], slices.MaxFunc(points, by)[feature]
		found = append(found, fence{Feature: feature, Low: low - (high - low), High: high + (high - low)})
	}
	return found
}

// usualDepth is how many cuts an ordinary one of n points takes.
var usualDepth = func() (depths [sampleSize + 1]float64) {
	const eulerGamma = 0.5772156649
	depths[2] = 1
	for n := 3; n <= sampleSize; n++ {
		depths[n] = 2*(math.Log(float64(n-1))+eulerGamma) - 2*float64(n-1)/float64(n)
	}
	return depths
}()

// Score is near 1 for an unusual point, and 0.5 or less for an ordinary one. blame has, for each
// feature, how many cuts sooner than usual its cuts set the point apart.
func (f Forest) Score(point []float64) (score float64, blame []float64) {
	blame = make([]float64, len(point))
	var depth float64
	for _, tree := range f.Trees {
		at := 0
		size := tree[0].Size
		for size > 1 && tree[at].Right != 0 {
			n := &tree[at]
			if at++; point[n.Feature] >= n.Cut {
				at = n.Right
			}
			by := n.Feature
			size = tree[at].Size
			for _, fence := range n.Fences {
				if value := point[fence.Feature]; value < fence.Low || value > fence.High {
					by, size = fence.Feature, 1
				}
			}
			depth++
			blame[by] += (usualDepth[n.Size] - usualDepth[size] - 1) / float64(len(f.Trees))
		}
		depth += usualDepth[size]
	}
	return math.Exp2(-depth / float64(len(f.Trees)) / usualDepth[f.Trees[0][0].Size]), blame
}

// AUC is the area under the ROC curve: how likely an anomaly is to score above an ordinary point.
func AUC(scores []float64, anomalous []bool) float64 {
	var ordinary, anomalies []float64
	for i, score := range scores {
		if anomalous[i] {
			anomalies = append(anomalies, score)
		} else {
			ordinary = append(ordinary, score)
		}
	}
	slices.Sort(ordinary)
	var wins int
	for _, score := range anomalies {
		below, _ := slices.BinarySearch(ordinary, score)
		notAbove, _ := slices.BinarySearch(ordinary, math.Nextafter(score, 2))
		wins += below + notAbove // a tie counts half
	}
	return float64(wins) / 2 / float64(len(ordinary)) / float64(len(anomalies))
}
