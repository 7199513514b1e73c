# Turns customers into realistic test data. Under one key a value always gets the same stand-in,
# so referred_by still joins to id, and the repeated customer stays one person.
pipeline:
  - [fake, $.data.id, shape]
  - [fake, $.data.referred_by, shape]
  - [fake, $.data.name, name]
  - [fake, $.data.email, email]
  - [fake, $.data.born, date]
  - [hash, $.data.device]
  - [mask, $.data.card, 0, 4]
  - [scrub, $.data.note, email]
