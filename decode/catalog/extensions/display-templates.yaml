id: io.modelcontextprotocol/display-templates
title: Display templates
standing: experimental
unconfirmed: true
link: https://github.com/modelcontextprotocol/experimental-ext-tool-annotations/blob/main/specification/draft/display-templates.mdx
about: The server supplies the words in which a host shows a tool's call and its result to a person.
fallback: The host shows the raw arguments and content.
client:
  mustAdvertise: false
server:
  mustAdvertise: false
footprint:
  fields:
    - {method: tools/list, at: /result/tools/*/_meta/io.modelcontextprotocol~1display-templates, passive: true}
    - {method: tools/call, at: /result/content/*/_meta/io.modelcontextprotocol~1display-templates, passive: true}
