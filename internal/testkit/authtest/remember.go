package authtest

// RememberClient makes the issuer know a client, as if the client had registered earlier.
func (i *Issuer) RememberClient(id, secret string) {
	i.Change(func() { i.clients[id] = client{secret: secret} })
}

// RememberToken makes a token good, as if it had been issued earlier for the scope "read".
// The kind is "access", "refresh" or "identity".
func (i *Issuer) RememberToken(kind, token, clientID, resource string) {
	i.Change(func() { i.issued[token] = ticket{kind: kind, client: clientID, resource: resource, scope: "read"} })
}
