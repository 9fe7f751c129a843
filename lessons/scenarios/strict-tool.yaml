title: A strict tool
summary: The provider holds the model’s arguments to the schema.
lesson: declaring-tools
order: 20
try:
  - Switch dialect and look for the strict flag in request 1.
  - Switch on refund_order, make it strict as well, and run again on OpenAI.
notice:
  - OpenAI’s strict mode needs every property to be required and every object closed.
  - The runtime still validates and authorizes. Strict mode promises only a shape.
settings:
  tools:
    - {name: get_stock, strict: true}
    - {name: refund_order, enabled: false}
script:
  - say: Is A7 in stock?
