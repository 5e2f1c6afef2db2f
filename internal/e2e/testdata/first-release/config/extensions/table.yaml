id: com.example/table
title: Tables
link: https://example.com/tables
about: A tool's result carries a table, which the host shows and pages through.
fallback: The host shows the result's text.
standing: vendor
unconfirmed: false
mistakenNames: [grid]
eras: [modern]
underExperimental: false
client:
  mustAdvertise: true
  strict: true
  settings:
    required: [formats]
    properties:
      formats: {type: array, items: {type: string}}
  needs:
    /formats: csv
  default:
    formats: [csv]
server:
  settings:
    properties:
      maxRows: {type: integer, minimum: 1}
      sortable: {type: boolean}
footprint:
  methods:
    - {name: tables/rows, cacheable: true}
    - {name: tables/sort, setting: sortable, optional: true}
    - {name: tables/watch, stream: true, probe: false}
  notifications: [notifications/tables/*]
  resultTypes: [table]
  grants: ["urn:example:table"]
  fields:
    - {method: tools/call, at: /result/_meta/com.example~1table, offers: a table}
    - {at: /params/_meta/com.example~1source, startsWith: "table://", passive: true}
