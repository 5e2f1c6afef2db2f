id: io.modelcontextprotocol/resource-operations
title: Resource operations
standing: experimental
unconfirmed: true
link: https://github.com/modelcontextprotocol/experimental-ext-filesystems/blob/main/docs/proposals/resource-operations.md
about: The client creates, updates and deletes resources, with a revision to keep two writers from overwriting each other.
fallback: Resources stay read-only, and the server answers these methods with -32601.
mistakenNames: [filesystems]
client:
  mustAdvertise: false
server:
  settings:
    properties:
      directoryRead: {type: boolean}
footprint:
  methods:
    - {name: resources/stat, cacheable: true}
    - {name: resources/create}
    - {name: resources/update}
    - {name: resources/delete}
    - {name: resources/directory/read, setting: directoryRead}
  fields:
    - {method: resources/read, at: /result/contents/*/_meta/io.modelcontextprotocol~1resource-revision, passive: true}
    - {method: resources/directory/read, at: /result/resources/*/_meta/io.modelcontextprotocol~1resource-revision, passive: true}
