# Turns a CloudEvent into key, 0x1F, value, 0x1E for `kcat -P`. JSON text cannot hold those bytes.
pipeline:
  # A key can, and would then cut the message in the wrong place. An empty key would turn null.
  - - if
    - [$.partitionkey, matches, '^$|[\x1e\x1f]']
    - [script, {source: 'fn apply(event) { throw "kcat cannot write a key that is empty, or holds 0x1E or 0x1F" }'}]
  - [if, [$.partitionkey, missing], [set, $.partitionkey, ""]]
  - [if, [$.tombstone, missing], [to_json, $.data]]
  - [if, [$.tombstone, exists], [set, $.data, ""]]
template: '<$.partitionkey>\x1f<$.data>\x1e'
