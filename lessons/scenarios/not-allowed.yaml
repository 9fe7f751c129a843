title: Valid, and still refused
summary: A well-formed call asks for somebody else’s order.
lesson: your-runtime
order: 50
try:
  - In the settings, sign in as staff and run again. Then try a guest.
notice:
  - The call passes parsing and validation. Authorizing is a separate job.
  - Who the user is comes from the session, never from the model’s arguments.
settings:
  tools: [get_order]
script:
  - say: What is the status of order 2001?
