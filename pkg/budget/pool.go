package budget

import (
	"context"
	"slices"
	"sync"
	"time"
)

// shareFactor is how many times what is still free one connection may hold. Alone it gets three
// quarters; several that want all they can get end up with equal shares, and leave some over.
const shareFactor = 3

// pool shares a capacity among connections.
type pool struct {
	capacity int

	mu      sync.Mutex
	used    int
	held    map[*connection]int
	waiting []*waiter
}

type waiter struct {
	grant
	granted chan struct{}
}

// grant is a part of a pool. The zero grant is none.
type grant struct {
	pool   *pool
	holder *connection
	amount int
}

func newPool(capacity int) *pool {
	return &pool{capacity: capacity, held: map[*connection]int{}}
}

// withinShare reports whether a connection that holds so much may have more, of what is free.
func withinShare(held, more, free int) bool {
	return more <= free && (held == 0 || held+more <= shareFactor*(free-more))
}

// take fails at once if there is no room.
func (p *pool) take(holder *connection, amount int) (grant, error) {
	wanted := grant{pool: p, holder: holder, amount: amount}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.fits(wanted) {
		return grant{}, ErrFull
	}
	p.add(holder, amount)
	return wanted, nil
}

// await waits up to maxWait for room. An amount beyond one connection's share counts as that share.
func (p *pool) await(ctx context.Context, holder *connection, amount int) (grant, error) {
	amount = min(amount, p.capacity*shareFactor/(shareFactor+1))
	w := &waiter{grant: grant{pool: p, holder: holder, amount: amount}, granted: make(chan struct{})}
	p.mu.Lock()
	p.waiting = append(p.waiting, w)
	p.serve()
	p.mu.Unlock()

	patience := time.NewTimer(maxWait)
	defer patience.Stop()
	select {
	case <-w.granted:
		return w.grant, nil
	case <-ctx.Done():
		p.withdraw(w)
		return grant{}, ctx.Err()
	case <-patience.C:
		p.withdraw(w)
		return grant{}, ErrFull
	}
}

func (p *pool) withdraw(w *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.waiting, w)
	if i >= 0 {
		p.waiting = slices.Delete(p.waiting, i, i+1)
	} else { // it was served as it gave up
		p.add(w.holder, -w.amount)
	}
	p.serve()
}

// release may be repeated.
func (g *grant) release() {
	p := g.pool
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.add(g.holder, -g.amount)
	p.serve()
	*g = grant{}
}

// serve gives room to the connection that holds least, oldest call first. Nothing overtakes that
// call, so a large one is not starved by smaller ones.
func (p *pool) serve() {
	for len(p.waiting) > 0 {
		next := p.nextInTurn()
		w := p.waiting[next]
		if !p.fits(w.grant) {
			return
		}
		p.waiting = slices.Delete(p.waiting, next, next+1)
		p.add(w.holder, w.amount)
		close(w.granted)
	}
}

func (p *pool) nextInTurn() int {
	next, least := 0, p.held[p.waiting[0].holder]
	for i, w := range p.waiting {
		held := p.held[w.holder]
		if held < least {
			next, least = i, held
		}
	}
	return next
}

func (p *pool) fits(g grant) bool {
	return withinShare(p.held[g.holder], g.amount, p.capacity-p.used)
}

func (p *pool) add(holder *connection, amount int) {
	p.used += amount
	p.held[holder] += amount
	if amount < 0 && p.held[holder] == 0 {
		delete(p.held, holder)
	}
}
