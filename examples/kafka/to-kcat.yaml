# Turns a CloudEvent into key, 0x1F, value, 0x1E for `kcat -P`. JSON text cannot hold those bytes.
pipeline:
  # A key can, and would then cut the message in the wrong place; an empty key would turn null.
  # Neither is a number, so under --strict the cast rejects the message.
  - - if
    - [$.partitionkey, matches, '^$|[\x1e\x1f]']
    - [cast, $.partitionkey, int] # the key is empty, or holds 0x1E or 0x1F
  - [if, [$.partitionkey, missing], [set, $.partitionkey, ""]]
  - [if, [$.tombstone, missing], [to_json, $.data]]
  - [if, [$.tombstone, exists], [set, $.data, ""]]
template: '<$.partitionkey>\x1f<$.data>\x1e'
