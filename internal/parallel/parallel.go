// Package parallel spreads independent work over the processors, and shares what workers have in common.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to n-1, in any order, and waits for all of it.
func Each(n int, work func(i int)) {
	// The caller is one of the workers, so a single piece starts no goroutine.
	workers := min(runtime.GOMAXPROCS(0), n)
	// Each worker takes the next pieces when it is free, since pieces differ much in size. It takes a few in a row,
	// as neighbours mostly need the same files, for which two workers would wait on each other.
	const turnsForEach = 32
	inARow := max(1, n/(turnsForEach*max(1, workers)))
	var taken atomic.Int64
	drain := func() {
		for {
			first := int(taken.Add(int64(inARow))) - inARow
			if first >= n {
				return
			}
			for i := first; i < min(first+inARow, n); i++ {
				work(i)
			}
		}
	}
	var helpers sync.WaitGroup
	for range workers - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
}

// Map does the work for each key once, however many workers ask for it. The zero value is ready to use.
type Map[K comparable, V any] struct {
	// The mutex guards only the map, so that work for different keys goes on side by side.
	mutex   sync.Mutex
	results map[K]*result[V]
}

type result[V any] struct {
	once  sync.Once
	value V
}

// Get returns the result for a key, and calls work if it is the first to ask. Any other waits for that.
func (m *Map[K, V]) Get(key K, work func() V) V {
	r := m.resultFor(key)
	r.once.Do(func() { r.value = work() })
	return r.value
}

func (m *Map[K, V]) resultFor(key K) *result[V] {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.results == nil {
		m.results = map[K]*result[V]{}
	}
	r := m.results[key]
	if r == nil {
		r = new(result[V])
		m.results[key] = r
	}
	return r
}

// Memo is a Map for work on a path or a name that may fail.
type Memo[V any] struct{ outcomes Map[string, outcome[V]] }

type outcome[V any] struct {
	value V
	err   error
}

// Get is that of Map.
func (m *Memo[V]) Get(key string, work func(key string) (V, error)) (V, error) {
	result := m.outcomes.Get(key, func() outcome[V] {
		value, err := work(key)
		return outcome[V]{value, err}
	})
	return result.value, result.err
}
