# Redacts the managers of a department, whether they sit in an array or in a string that holds one.
# All else keeps its bytes, 20.0 included.
pipeline:
  - [redact, "$.data.managers[*].person.first_name"]
  - [redact, "$.data.managers[*].person.last_name"]
  - [redact, "$.data.managers[*].person.email"]
