package listing

// Mirror has a listing want what its platform shows, because another connection writes its figure.
func (l *Listing) Mirror() {
	for i := range l.Figures {
		f := &l.Figures[i]
		f.Wanted, f.Sent, f.Strayed = f.Shown, f.Shown, false
	}
}
