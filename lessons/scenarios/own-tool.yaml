title: A tool of your own
summary: A name, a description and a schema are all that the model knows of a tool.
lesson: declaring-tools
order: 30
try:
  - In the settings, add an enum or a second property to the schema, and run again.
  - Change the sample result.
notice:
  - The argument comes from the prompt, and the answer from the result.
settings:
  tools:
    - get_stock
    - name: get_opening_hours
      description: Opening hours of a branch of the shop.
      parameters: '{"type": "object", "properties": {"town": {"type": "string"}}, "required": ["town"]}'
      sample: '{"opens": "09:00", "closes": "17:30"}'
script:
  - say: What are the opening hours in Falmouth?
