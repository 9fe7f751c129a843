title: The conversation that always fails
summary: This saved conversation fails on every request. Repair it by hand.
lesson: the-loop-in-production
order: 60
try:
  - Read the provider’s error, then edit the request.
  - Make the smallest change that gives every call its result.
notice:
  - The error names one fault, though one mistake can cause several.
settings:
  tools: [get_stock]
script:
  - say: Are A7, B2 and C9 in stock?
  - {tamper: change-id, before_request: 2}
goals:
  - {label: You repair the request by hand, check: edited}
  - {label: Every call has exactly one result, check: accepted}
  - {label: The answer gives C9’s 27 units, check: says, value: C9 has 27}
