package budget

import "net/http"

// Handler puts HTTP requests on the budget, by the length that they state. They hold room for
// their bytes until they are answered.
func (b *Budget) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size := uint32(MaxRequestBytes) // handlers read no more
		if r.ContentLength >= 0 {
			size = uint32(min(r.ContentLength, MaxRequestBytes))
		}
		call, err := b.open(b.web)
		if err != nil {
			turnAway(w, err)
			return
		}
		defer call.Close()
		err = call.expect(size)
		if err != nil {
			turnAway(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func turnAway(w http.ResponseWriter, err error) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, err.Error(), http.StatusServiceUnavailable)
}
