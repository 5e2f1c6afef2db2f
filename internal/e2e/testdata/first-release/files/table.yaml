id: com.example/table
server:
  settings:
    required: [maxRows, formats]
