package session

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
