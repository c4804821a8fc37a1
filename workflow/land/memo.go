package land

import "sync"

// memo keeps the answers that the last two rounds asked for. Goroutines that ask for the same one share the work.
type memo[K comparable, V any] struct {
	mutex       sync.Mutex
	now, before map[K]func() (V, error)
}

// turn begins a round.
func (m *memo[K, V]) turn() { m.now, m.before = map[K]func() (V, error){}, m.now }

func (m *memo[K, V]) get(key K, compute func(K) (V, error)) (V, error) {
	m.mutex.Lock()
	answer := m.now[key]
	if answer == nil {
		if answer = m.before[key]; answer == nil {
			answer = sync.OnceValues(func() (V, error) { return compute(key) })
		}
		m.now[key] = answer
	}
	m.mutex.Unlock()
	value, err := answer()
	if err != nil { // the next round asks again
		m.mutex.Lock()
		defer m.mutex.Unlock()
		delete(m.now, key)
	}
	return value, err
}
