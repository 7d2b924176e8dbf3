package platform

// Denied is a platform's no to a call that figures and orders do without, for want of a scope or
// a role. Unlike ErrToken, it causes no refresh, and leaves the token's health alone.
type Denied struct {
	// Scope is what the app lacks, in the platform's words, if the adapter knows it.
	Scope string
	Cause string
}

func (d *Denied) Error() string {
	if d.Scope == "" {
		return "the app is not allowed this call: " + d.Cause
	}
	return "the app lacks " + d.Scope + ": " + d.Cause
}
