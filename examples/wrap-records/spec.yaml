# Wraps bare sensor records as CloudEvents. The id comes from the record, so a replay gives the same ids.
pipeline:
  - [join, $.id, "-", $.data.sensor, $.data.at]
  - [set, $.source, <source>]
  - [set, $.type, com.example.temperature.read]
  - [parse_time, $.data.at, unix_ms]
  - [move, $.data.at, $.time]
  - [move, $.data.sensor, $.subject]
