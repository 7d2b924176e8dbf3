package catalog

import (
	"regexp"
	"regexp/syntax"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Steps is the size of a compiled rule. Reading a listing SKU takes at most that many for each of its bytes.
type Steps int

const (
	// maxSteps is for all of a channel's rules. An ordinary one has 10 to 30.
	maxSteps Steps = 2000
	// maxStoredSteps is for rules that were set before there was a limit. They keep their meaning.
	maxStoredSteps = 10 * maxSteps
	// wideClassSteps is charged for a class that can have thousands of letters, each of which must be
	// paired with its other case when the rule is compiled.
	wideClassSteps Steps = 20
	// Each step copies where every group began and ended. So many cost as much as the step itself.
	groupsPerStep = 10
)

// wideClass finds \p{Han}, and ranges that end beyond ASCII. It may take a plain hyphen for one.
var wideClass = regexp.MustCompile(`\\[pP]|-[^[:ascii:]]|-\\x\{`)

// CheckCost refuses new rules that would slow down every order of their channel.
func CheckCost(field string, rules []Rule) error {
	total, costliest := cost(rules, maxSteps)
	if total <= maxSteps {
		return nil
	}
	return apierr.Invalid(field, "cost at least %d steps, and a channel's may cost %d; rules[%d] costs most. "+
		"A counted repeat such as {1,100} multiplies the cost of what it repeats: write + or * instead", total, maxSteps, costliest)
}

// cost adds up the rules' steps without compiling them. It stops once they pass limit.
func cost(rules []Rule, limit Steps) (total Steps, costliest int) {
	var most Steps
	for i, rule := range rules {
		steps := rule.steps(limit - total)
		if steps > most {
			most, costliest = steps, i
		}
		total += steps
		if total > limit {
			break
		}
	}
	return total, costliest
}

func (r Rule) steps(limit Steps) Steps {
	var steps Steps
	if r.Kind == Pattern {
		steps = wideClassSteps * Steps(len(wideClass.FindAllString(r.Text, -1)))
	}
	if steps > limit {
		return steps // even parsing it could take long
	}
	tree, err := syntax.Parse(r.expression(), syntax.Perl)
	if err != nil {
		return steps // Compile says what is wrong
	}
	return steps + size(tree)*Steps(1+tree.MaxCap()/groupsPerStep)
}

// size is about the number of instructions that an expression compiles to.
func size(tree *syntax.Regexp) Steps {
	var inner Steps
	for _, sub := range tree.Sub {
		inner += size(sub)
	}
	switch tree.Op {
	case syntax.OpLiteral:
		return Steps(len(tree.Rune))
	case syntax.OpConcat:
		return inner
	case syntax.OpAlternate:
		return inner + Steps(len(tree.Sub))
	case syntax.OpCapture, syntax.OpStar:
		return inner + 2
	case syntax.OpRepeat:
		return (inner + 1) * Steps(max(tree.Min, tree.Max, 1))
	default:
		return inner + 1
	}
}
