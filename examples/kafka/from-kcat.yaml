# Turns a line of `kcat -J` into a CloudEvent. Under --strict, a value that is not JSON is rejected.
pipeline:
  - [join, $.id, "-", $.data.partition, $.data.offset]
  - [set, $.source, $.data.topic]
  - [set, $.type, kafka.message]
  - [drop_nulls, $.data]
  - [if, [$.data.key, exists], [set, $.partitionkey, $.data.key]]
  # A tombstone and the JSON text `null` both become a null payload, so note which this is.
  - [if, [$.data.payload, missing], [set, $.tombstone, true], [set, $.data.payload, "null"]]
  - [parse_json, $.data.payload]
  - [set, $.data, $.data.payload]
