package picker

import (
	"time"

	"ccmux/internal/git"
	"ccmux/panels/ui"
	"ccmux/worktree"
)

// freshFor is how long an answer is used before it is asked for again.
const freshFor = 2 * time.Second

// cache is a slow answer that a screen reads without waiting.
type cache[T any] struct {
	value   T
	err     error
	at      time.Time // zero until the first answer
	loading bool
}

// update reads again in the background if the answer is stale, and then calls arrived.
func (c *cache[T]) update(host *ui.Host, read func() (T, error), arrived func()) {
	if c.loading || time.Since(c.at) < freshFor {
		return
	}
	c.loading = true
	ui.Load(host, read, func(value T, err error) {
		*c = cache[T]{value: value, err: err, at: time.Now()}
		arrived()
	})
}

// changesCache holds the uncommitted work of the checkout last asked about.
type changesCache struct {
	path   string
	answer *cache[worktree.Changes]
}

// dirty is false until git has answered.
func (c *changesCache) dirty(host *ui.Host, checkout git.Checkout) bool {
	if c.path != checkout.Path {
		c.path, c.answer = checkout.Path, &cache[worktree.Changes]{}
	}
	c.answer.update(host, func() (worktree.Changes, error) { return worktree.Status(checkout) }, func() {})
	return c.answer.value.Dirty()
}
