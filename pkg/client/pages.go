package client

import "iter"

// Page is the response of any list call.
type Page interface {
	GetNextPageToken() string
}

// All yields every item of a list, and stops after the first error. fetch makes the call with the
// page token that it is given, and items picks the items out of its response.
func All[P Page, T any](fetch func(token string) (P, error), items func(P) []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for token := ""; ; {
			page, err := fetch(token)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items(page) {
				if !yield(item, nil) {
					return
				}
			}
			if token = page.GetNextPageToken(); token == "" {
				return
			}
		}
	}
}

// Collect returns every item that All yields.
func Collect[T any](items iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
