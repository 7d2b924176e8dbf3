package simulator

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// object is JSON as a platform writes it, so that a misspelt field in an adapter's types shows.
type object = map[string]any

func (m *Market) route(pattern string, answer func(*http.Request) (int, object)) {
	m.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { reply(w, r, answer) })
}

func reply(w http.ResponseWriter, r *http.Request, answer func(*http.Request) (int, object)) {
	status, body := answer(r)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(body)) // the client may have left
}

func encode(o object) []byte {
	text, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return text
}

func mac(message string) []byte {
	h := hmac.New(sha256.New, []byte(Secret))
	h.Write([]byte(message))
	return h.Sum(nil)
}

// fresh reports whether a signed Unix time is within five minutes.
func fresh(timestamp string) bool {
	return time.Since(time.Unix(number(timestamp), 0)).Abs() < 5*time.Minute
}

// number is 0 for what is not one.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// page cuts one page out of all, and returns the next one's token, which needs escaping.
func page[T any](all []T, token string, size int) (items []T, next string) {
	var from int
	if token != "" {
		if _, err := fmt.Sscanf(token, "a+b/%d=", &from); err != nil {
			return nil, ""
		}
	}
	from = min(from, len(all))
	if from+size < len(all) {
		return all[from : from+size], fmt.Sprintf("a+b/%d=", from+size)
	}
	return all[from:], ""
}

// each never returns nil, which JSON would write as null.
func each[T any](items []T, write func(T) object) []object {
	objects := []object{}
	for _, item := range items {
		objects = append(objects, write(item))
	}
	return objects
}

func decimal(cents int64) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

func iso(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func unix(t time.Time) int64 { return max(0, t.Unix()) }
