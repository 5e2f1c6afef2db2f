id: io.modelcontextprotocol/grouping
title: Grouping
standing: experimental
unconfirmed: true
link: https://github.com/modelcontextprotocol/experimental-ext-grouping/blob/main/specification/draft/grouping.mdx
about: The server sorts its tools, prompts and resources into named groups, which a client can filter by.
fallback: The client ignores the groups in _meta, and sees flat lists.
mistakenNames: [groups]
eras: [legacy]
client:
  mustAdvertise: false
server:
  settings:
    properties:
      listChanged: {type: boolean}
footprint:
  methods:
    - {name: groups/list}
  notifications: [notifications/groups/list_changed]
  fields:
    - {method: tools/list, at: /result/tools/*/_meta/io.modelcontextprotocol~1groups, passive: true}
    - {method: prompts/list, at: /result/prompts/*/_meta/io.modelcontextprotocol~1groups, passive: true}
    - {method: resources/list, at: /result/resources/*/_meta/io.modelcontextprotocol~1groups, passive: true}
    - {method: resources/templates/list, at: /result/resourceTemplates/*/_meta/io.modelcontextprotocol~1groups, passive: true}
