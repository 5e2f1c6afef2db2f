id: io.modelcontextprotocol/auth/wif
title: Workload identity federation
standing: experimental
unconfirmed: true
link: https://github.com/modelcontextprotocol/ext-auth/blob/main/specification/experimental/workload-identity-federation.mdx
about: >-
  A workload trades the JWT that its platform issued for an access token. Enterprise-managed authorization uses
  the same jwt-bearer grant, so the grant proves neither. This name is the conformance suite's label; no
  identifier for the wire is confirmed.
fallback: Core authorization with a user's sign-in, or the server refuses the client.
client:
  mustAdvertise: false
server:
  mustAdvertise: false
