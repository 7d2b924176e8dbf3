// Package secret reads certificates, keys and tokens from files that are replaced while a server runs.
package secret

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

const rereadInterval = time.Second

// Watch loads a value now, and again when it is asked for a second or more later. A load that
// fails then keeps the value before it, since files are seldom replaced all at once.
func Watch[T any](load func() (T, error)) (func() T, error) {
	value, err := load()
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	loaded := time.Now()
	return func() T {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(loaded) >= rereadInterval {
			if fresh, err := load(); err == nil {
				value = fresh
			}
			loaded = time.Now()
		}
		return value
	}, nil
}

// Token watches a file that holds one token.
func Token(path string) (func() string, error) {
	return Watch(func() (string, error) {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		words := strings.Fields(string(text))
		if len(words) != 1 {
			return "", fmt.Errorf("%s must hold one token and nothing else", path)
		}
		return words[0], nil
	})
}
