# Unwraps a Google Pub/Sub message: its base64 JSON becomes the payload, and the device's id the subject.
pipeline:
  - [base64_decode, $.data.message.data]
  - [parse_json, $.data.message.data]
  - [set, $.subject, $.data.message.data.device]
  - [set, $.data, $.data.message.data]
