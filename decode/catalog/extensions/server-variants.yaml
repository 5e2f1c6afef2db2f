id: io.modelcontextprotocol/server-variants
title: Server variants
standing: experimental
unconfirmed: true
link: https://github.com/modelcontextprotocol/experimental-ext-variants
about: >-
  The server has several sets of tools and prompts, ranks them by the client's hints, and serves the one that a
  request selects. The reference implementation advertises it under experimental.
fallback: The server serves its first variant.
mistakenNames: [variants]
eras: [legacy]
underExperimental: true
client:
  mustAdvertise: false
  settings:
    properties:
      variantHints: {type: object}
server:
  settings:
    properties:
      availableVariants: {type: array, items: {type: object}}
      moreVariantsAvailable: {type: boolean}
footprint:
  fields:
    - {at: /params/_meta/io.modelcontextprotocol~1server-variant, offers: a choice of variant}
