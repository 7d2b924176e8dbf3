package client

import "iter"

// Page is the response of any list call.
type Page interface {
	GetNextPageToken() string
}

// Pages yields each page of a list, and stops after the first error. fetch makes the call with
// the page token that it is given.
func Pages[P Page](fetch func(token string) (P, error)) iter.Seq2[P, error] {
	return func(yield func(P, error) bool) {
		for token := ""; ; {
			page, err := fetch(token)
			if !yield(page, err) || err != nil {
				return
			}
			if token = page.GetNextPageToken(); token == "" {
				return
			}
		}
	}
}
