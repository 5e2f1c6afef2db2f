id: io.modelcontextprotocol/trust-annotations
title: Trust annotations
standing: experimental
unconfirmed: true
link: https://github.com/modelcontextprotocol/experimental-ext-tool-annotations
about: A result's _meta marks its data as sensitive or untrusted, so that a host can apply a policy to it.
fallback: The client ignores the marks.
client:
  mustAdvertise: false
server:
  mustAdvertise: false
footprint:
  fields:
    - {at: /result/_meta/io.modelcontextprotocol~1trust-annotations, passive: true}
