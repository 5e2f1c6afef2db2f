package report

// ForgetAfter makes WriteNew print again the frames that follow the first count, which have changed.
// It reports whether any of those had been printed.
func (l *Log) ForgetAfter(count int) bool {
	l.generation = l.Session.State().Generation
	if len(l.printed) <= count {
		return false
	}
	l.printed = l.printed[:count]
	return true
}
