package platform

import "errors"

// ErrTheirs is for an entry whose listing the platform fulfils itself, and whose figure is not ours to set.
var ErrTheirs = errors.New("the platform fulfils this listing")
