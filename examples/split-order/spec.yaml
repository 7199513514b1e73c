# Splits an order into an event for each item, with that line's total.
pipeline:
  - [explode, $.data.items]
  - [set, $.type, com.example.item.ordered]
  - [set, $.subject, $.data.items.sku]
  - [math_mul, $.data.total, $.data.items.count, $.data.items.price]
  - [round, $.data.total, 2]
# A placeholder outside quotes keeps its JSON type.
template: >-
  {"order": <$.data.order>, "count": <$.data.items.count>, "total": <$.data.total>, "currency": <$.data.currency>}
