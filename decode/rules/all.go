package rules

// All returns every rule, in the order of the reference.
func All() []*Rule {
	return []*Rule{
		&unconfirmedBreach,
		&internalError,
	}
}
