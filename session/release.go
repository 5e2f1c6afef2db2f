package session

import "slices"

// ReleaseDecoders frees what is needed only to read further frames, which with many connections is most of a
// session's memory. After it, Load, Follow and NegotiationAt must not be called.
func (s *Session) ReleaseDecoders() {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	for _, in := range s.source.inputs {
		in.decoder = nil
		in.engine = nil
	}
}

// releaseIdle frees the rules' state for connections that seem to be over, unless that has proved wrong before.
func (ld loader) releaseIdle() {
	s := ld.session
	s.decoding.Lock()
	defer s.decoding.Unlock()
	if s.keepsIdle {
		return
	}
	for _, in := range s.source.inputs {
		in.engine.ReleaseIdle()
	}
}

// releasedTooEarly reports whether one of those connections has gone on.
func (ld loader) releasedTooEarly() bool {
	s := ld.session
	s.decoding.Lock()
	defer s.decoding.Unlock()
	return slices.ContainsFunc(s.source.inputs, func(in *input) bool { return in.engine.Outdated() })
}
